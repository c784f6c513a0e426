// About how much of the heap a value takes. Its length as JSON does not say: `{},` is 3 bytes, and 64 once parsed.
const OBJECT_BYTES = 56
const MEMBER_BYTES = 16

/** For data, which has no cycles. */
export function weightOf(value: unknown): number {
  if (typeof value === 'string') return 2 * value.length
  if (typeof value !== 'object' || value === null) return 0
  let weight = OBJECT_BYTES
  if (Array.isArray(value) || value instanceof Map) for (const item of value) weight += MEMBER_BYTES + weightOf(item)
  else for (const key in value) weight += MEMBER_BYTES + key.length + weightOf(value[key as keyof object])
  return weight
}
