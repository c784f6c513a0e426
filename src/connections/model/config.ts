import { z } from 'zod'
import { baseUrlField, secretField } from '../../contract/connections.js'
import { number, optional, text, withDefault } from '../../contract/lenient.js'

export const modelConfig = z.strictObject({
  // Providers' guides show the whole address as often as the base.
  url: baseUrlField.transform((url) => url.replace(/(?:\/+chat\/completions)+$/, '')),
  model: text.pipe(z.string().trim().min(1, 'must not be blank').max(200, 'must be at most 200 characters')),
  key: optional(secretField),
  timeout_seconds: withDefault(number({ min: 1, max: 600 }), 60),
})

export type ModelConfig = z.output<typeof modelConfig>
