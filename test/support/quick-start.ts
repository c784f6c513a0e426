import { inject } from 'vitest'

/** Options for `launch` and `startInstance`, for tests that start many processes and do not test how the build loads. */
export const QUICK_START = { main: inject('bundledMain'), nodeFlags: ['--liftoff-only'] }
