import { enumForm } from '../../machines/vocabulary.js'
import { own } from '../contract/json.js'

/** Finds a stage or CTA setting. Like enum values, their codes match in any letter case. */
export function byCode<T>(entries: Readonly<Record<string, T>>, code: string | undefined): T | undefined {
  if (code === undefined) return undefined
  const wanted = enumForm(code)
  return (
    own(entries, code) ??
    own(
      entries,
      Object.keys(entries).find((key) => enumForm(key) === wanted),
    )
  )
}
