/** Asks a proxy to pass each line of a stream on as it comes: not to compress it, and for nginx not to buffer it. */
export const UNBUFFERED = { 'cache-control': 'no-cache, no-transform', 'x-accel-buffering': 'no' }

export function unbuffered(response: Response): Response {
  for (const [name, value] of Object.entries(UNBUFFERED)) response.headers.set(name, value)
  return response
}
