import type { VNode } from 'preact'
import { useId } from 'preact/hooks'
import { type Phrase, t } from '../words/language.js'

interface Props<Code extends string> {
  legend: string
  options: Record<Code, { title: Phrase; lead: Phrase }>
  value: NoInfer<Code>
  onChange(value: NoInfer<Code>): void
}

/** A choice whose options each need a sentence. */
export function Radios<Code extends string>({ legend, options, value, onChange }: Props<Code>): VNode {
  const name = useId()
  return (
    <fieldset class="radios">
      <legend>{legend}</legend>
      {(Object.keys(options) as Code[]).map((code) => (
        <label key={code}>
          <input type="radio" name={name} checked={code === value} onChange={() => onChange(code)} />
          <strong>{t(...options[code].title)}</strong>
          <small>{t(...options[code].lead)}</small>
        </label>
      ))}
    </fieldset>
  )
}
