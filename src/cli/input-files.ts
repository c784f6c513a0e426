import { readFileSync } from 'node:fs'

/** A mistake in what the user gave a command. It is printed as one line, and the exit code is 2. */
export class UsageError extends Error {}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
}

function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const [first, second] = bytes
  // Without a byte-order mark, UTF-16 shows as a zero byte beside the first ASCII character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be'
  return 'utf-8'
}

/** Reads a text file as people save it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function readTextFile(path: string): string {
  let bytes: Uint8Array
  try {
    bytes = readFileSync(path)
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    throw new UsageError(`${path}: ${FILE_FAULTS[code] ?? message}`)
  }
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes)
  } catch {
    throw new UsageError(`${path}: is not UTF-8 or UTF-16 text; save it as UTF-8`)
  }
}
