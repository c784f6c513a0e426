/** A mistake in what the user gave a command. It is printed as one line, and the exit code is 2. */
export class UsageError extends Error {}
