// Stately's extractor loads two files of XState 4, which npm cannot install under that name beside XState 5.
import Module, { createRequire } from 'node:module'

const resolveFilename = Module._resolveFilename
Module._resolveFilename = (request, ...rest) =>
  resolveFilename.call(Module, request.replace(/^xstate\/lib\//, 'xstate-4/lib/'), ...rest)
export const { extractMachinesFromFile } = createRequire(import.meta.url)('@xstate/machine-extractor')
Module._resolveFilename = resolveFilename
