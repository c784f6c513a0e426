import { readFileSync } from 'node:fs'
import Encoding from 'encoding-japanese'
import { UsageError } from './usage-error.js'

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission denied',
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
  // The library's own `convert` refuses nothing: it would read Windows-1251 as Japanese. It sees only the first
  // character, as a zero byte further on is damage, which the file's parser can place.
  const encoding = Encoding.detect(bytes.subarray(0, 2), ['UTF16LE', 'UTF16BE']) || 'UTF8'
  try {
    return new TextDecoder(encoding.replace('UTF', 'utf-'), { fatal: true }).decode(bytes)
  } catch {
    throw new UsageError(`${path}: is not UTF-8 or UTF-16 text; save it as UTF-8`)
  }
}
