/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export function randomHex(bytes = 16): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  )
}

/** Stands in for `node:crypto` (see vite.config.ts), so that the console shares the service's lossless JSON. */
export function randomBytes(bytes: number): { toString(encoding: 'hex'): string } {
  return { toString: () => randomHex(bytes) }
}
