// A body can hold half a million bad items. An error for each would fill the heap, and zod's stack.
import { z } from 'zod'
import { MAX_LISTED_ERRORS } from './problem.js'

/**
 * Reports the first bad items of a long list or map, and only counts the others.
 * Its own schema then does not run, as a preprocess that has an issue ends the parse.
 */
export function screenItems(items: object, schema: z.ZodType, context: z.RefinementCtx): void {
  const keys = Array.isArray(items) ? [...items.keys()] : Object.keys(items)
  if (keys.length <= MAX_LISTED_ERRORS) return
  let [listed, unlisted] = [0, 0]
  for (const key of keys) {
    const item = items[key as keyof object]
    if (z.validate(schema, item)) continue
    if (listed >= MAX_LISTED_ERRORS) unlisted++
    else {
      for (const issue of schema.safeParse(item).error?.issues ?? []) {
        context.addIssue({ ...issue, path: [key, ...issue.path], continue: false })
        listed++
      }
    }
  }
  if (unlisted > 0)
    context.addIssue({ code: 'custom', message: `has ${unlisted} more bad items`, params: { unlisted } })
}
