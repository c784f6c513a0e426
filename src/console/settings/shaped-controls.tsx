// Controls that show a value otherwise than the service keeps it. What they cannot read is sent as it is, to be refused.
import type { VNode } from 'preact'
import { readDecimal } from '../../contract/decimal.js'
import { Select } from '../ui/parts.js'
import { type Glossary, t } from '../words/language.js'
import { type ShapedKind, useTyped } from './form.js'

export interface ControlProps {
  value: unknown
  set(value: unknown): void
  label: string
  attributes: { id: string; name: string; 'aria-invalid': boolean; 'aria-describedby': string }
}

/** By their length in seconds. */
const UNITS: Glossary = {
  1: ['seconds', 'сек.'],
  60: ['minutes', 'мин.'],
  3600: ['hours', 'ч.'],
  86400: ['days', 'дн.'],
}

const ONE_UNIT: Glossary = {
  1: ['second', 'сек.'],
  60: ['minute', 'мин.'],
  3600: ['hour', 'час'],
  86400: ['day', 'день'],
}

/** Rounds away what binary fractions add, as in 0.07 × 100. */
function times(number: number, factor: number): number {
  return Number((number * factor).toPrecision(12))
}

function readScaled(typed: string, factor: number): number | string | null {
  const text = typed.trim()
  if (text === '') return null
  const number = readDecimal(text)
  return number === undefined ? typed : times(number, factor)
}

function showSpan(seconds: unknown, blankUnit: number): { count: string; unit: number } {
  if (typeof seconds !== 'number') return { count: String(seconds ?? ''), unit: blankUnit }
  const units = Object.keys(UNITS).map(Number)
  const unit = units.findLast((length) => seconds % length === 0) ?? 1
  return { count: String(seconds / unit), unit }
}

export function Span({ value, set, label, attributes }: ControlProps): VNode {
  const blankUnit = attributes.name.startsWith('burst.')
    ? 1
    : /^(?:approval|escalation)\./.test(attributes.name)
      ? 60
      : 3600
  const [span, type] = useTyped(
    value,
    (seconds) => showSpan(seconds, blankUnit),
    ({ count, unit }) => readScaled(count, unit),
    set,
  )
  return (
    <div class="measure">
      <input
        {...attributes}
        aria-label={label}
        autocomplete="off"
        inputMode="decimal"
        placeholder={attributes.name === 'burst.max_wait_seconds' ? '' : t('Off', 'Выкл.')}
        value={span.count}
        onInput={(event) => type({ ...span, count: event.currentTarget.value })}
      />
      <Select
        label={`${label}: ${t('unit', 'единица')}`}
        options={span.count === '1' ? ONE_UNIT : UNITS}
        value={String(span.unit)}
        onChange={(unit) => type({ ...span, unit: Number(unit) })}
      />
    </div>
  )
}

function Percent({ value, set, attributes }: ControlProps): VNode {
  const show = (share: unknown): string => String(typeof share === 'number' ? times(share, 100) : (share ?? ''))
  const [text, type] = useTyped(value, show, (typed) => readScaled(typed.replace(/%\s*$/, ''), 0.01), set)
  return (
    <div class="measure">
      <input
        {...attributes}
        autocomplete="off"
        inputMode="decimal"
        placeholder={t('Default', 'По умолчанию')}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
      />
      <span>%</span>
    </div>
  )
}

function Lines({ value, set, attributes }: ControlProps): VNode {
  const items: unknown[] = Array.isArray(value) ? value : []
  // An item that was stored with a comma in it stays whole.
  const read = (typed: string): string[] =>
    typed
      .split('\n')
      .flatMap((line) => (items.includes(line) ? line : line.split(',')))
      .map((item) => item.trim())
      .filter(Boolean)
  const [text, type] = useTyped(value, () => items.join('\n'), read, set)
  return (
    <textarea
      {...attributes}
      rows={1}
      placeholder={t('None', 'Нет')}
      value={text}
      onInput={(event) => type(event.currentTarget.value)}
    />
  )
}

export function browserZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone
}

function Zone({ value, set, attributes }: ControlProps): VNode {
  const chosen = String(value ?? '')
  // A zone has several names, and the browser lists one.
  const zones = new Set([chosen, browserZone(), 'UTC', ...Intl.supportedValuesOf('timeZone')])
  return (
    <select {...attributes} value={chosen} onChange={(event) => set(event.currentTarget.value)}>
      {[...zones].sort().map((zone) => (
        <option key={zone} value={zone}>
          {zone.replaceAll('_', ' ')}
        </option>
      ))}
    </select>
  )
}

function Day({ value, set, attributes }: ControlProps): VNode {
  return (
    <input
      {...attributes}
      autocomplete="off"
      placeholder={t('Closed', 'Выходной')}
      value={[value ?? []].flat().join(', ')}
      onInput={(event) => set(event.currentTarget.value || undefined)}
    />
  )
}

export const SHAPED_CONTROLS: Record<ShapedKind, (props: ControlProps) => VNode> = {
  span: Span,
  percent: Percent,
  lines: Lines,
  zone: Zone,
  day: Day,
}
