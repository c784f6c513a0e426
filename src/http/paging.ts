import { z } from 'zod'
import type { Page } from '../contract/answers.js'
import { number, oneOf, optional, withDefault } from '../contract/lenient.js'
import type { Continued } from '../store/one-read.js'

const DEFAULT_LIMIT = 100
const MAX_LIMIT = 500

export const int4 = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
export const order = withDefault(oneOf(['oldest', 'newest']), 'oldest')

function decode(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString())
  } catch {
    return undefined
  }
}

/** The query fields of a list whose cursor holds a `position`. */
export function paging<Position>(position: z.ZodType<Position>): {
  limit: z.ZodType<number>
  cursor: ReturnType<typeof optional<z.ZodType<Position>>>
} {
  const cursor = z.string().transform((text, context) => {
    const result = position.safeParse(decode(text))
    if (!result.success) context.addIssue({ code: 'custom', message: "must be this list's next_cursor" })
    return result.data as Position
  })
  const limit = withDefault(number({ integer: true, min: 1 }), DEFAULT_LIMIT)
  return {
    limit: limit
      .transform((asked) => Math.min(asked, MAX_LIMIT))
      .meta({ description: `A page holds at most ${MAX_LIMIT}` }),
    cursor: optional(cursor),
  }
}

/** Takes one row more than the limit, which shows whether there is a next page. So does a read that ended early. */
export function page<Row>(rows: Row[], limit: number, positionOf: (row: Row) => unknown): Page<Row> {
  return pageOf(
    rows.slice(0, limit),
    rows.length > limit || (rows.at(-1) as Partial<Continued> | undefined)?.hasNext === true,
    positionOf,
  )
}

export function pageOf<Row>(items: Row[], hasNext: boolean, positionOf: (row: Row) => unknown): Page<Row> {
  const last = hasNext ? items.at(-1) : undefined
  return {
    items,
    next_cursor: last === undefined ? null : Buffer.from(JSON.stringify(positionOf(last))).toString('base64url'),
  }
}

export function mapItems<Row, Item>({ items, next_cursor }: Page<Row>, toItem: (row: Row) => Item): Page<Item> {
  return { items: items.map(toItem), next_cursor }
}
