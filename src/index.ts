// The library. Each name here is promised to later releases, so add one only on purpose.
import type { Hono } from 'hono'
import { validate } from './contract/problem.js'
import { type ServiceOptions, serviceOptionsSchema } from './service/options.js'
import { openService } from './service/service.js'

export { authoringMachine } from '../machines/authoring.js'
export { dialogMachine } from '../machines/dialog/chart.js'
export type { Action, Goal, Mode, Plan, PlannedAction } from '../machines/vocabulary.js'
export { escalationEntrySchema } from './contract/escalation-entry.js'
export { eventSchema } from './contract/events.js'
export { dialogViewSchema, planSchema } from './contract/exported.js'
export { messageSchema } from './contract/message.js'
export { type Settings, settingsSchema } from './contract/settings.js'
export type { StepEnvironment } from './dialogs/facts.js'
export type { Input } from './dialogs/input.js'
export { type DialogState, NEW_DIALOG } from './dialogs/state.js'
export { hasDueTimer, type StepResult, step } from './dialogs/step.js'

export type AppOptions = Partial<Omit<ServiceOptions, 'host' | 'port'>>

/** The service as a Hono app, for a server of your own. Timers and delivery run until `close`. */
export async function openApp(options: AppOptions = {}): Promise<{ app: Hono; close(): Promise<void> }> {
  const { app, runtime, close } = await openService(validate(serviceOptionsSchema, options))
  await runtime.start()
  return { app, close }
}
