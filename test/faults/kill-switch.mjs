// Loaded into an instance, which it ends with SIGKILL at the step that the file KILL_SWITCH names.
// A step is a write to the database or to a provider, known by a text in it.
import { readFileSync, renameSync } from 'node:fs'
import { Socket } from 'node:net'

const file = process.env.KILL_SWITCH
const { write } = Socket.prototype
const kill = () => process.kill(process.pid, 'SIGKILL')

/** Of two instances, only one can take the file. */
function takeStepIn(chunk) {
  try {
    const { text, when } = JSON.parse(readFileSync(file, 'utf8'))
    if (!new RegExp(text, 's').test(String(chunk))) return null
    renameSync(file, `${file}.taken`)
    return when
  } catch {
    return null
  }
}

Socket.prototype.write = function (chunk, ...rest) {
  const when = this === process.stdout || this === process.stderr ? null : takeStepIn(chunk)
  if (when === 'before') kill()
  // It takes effect, and the instance never reads the answer.
  if (when === 'after') {
    this.pause()
    setTimeout(kill, 300)
  }
  return write.call(this, chunk, ...rest)
}
