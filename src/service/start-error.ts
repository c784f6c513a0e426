/** The service cannot start with these options. The message names the option and the cause. */
export class StartError extends Error {}
