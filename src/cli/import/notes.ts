import { counted, printable } from '../terminal-text.js'

const MAX_NOTES_PER_TOPIC = 1000

export function say(line: string): void {
  console.error(printable(line))
}

/** Says what was left out, and why. A note that the round before gave is not repeated. */
export class Notes {
  #earlier = new Set<string>()
  #given = new Set<string>()
  readonly #counts = new Map<string, number>()

  add(topic: string, text: string): void {
    const count = (this.#counts.get(topic) ?? 0) + 1
    this.#counts.set(topic, count)
    if (count <= MAX_NOTES_PER_TOPIC) this.#give(`${topic}: ${text}`)
  }

  endRound(): void {
    for (const [topic, count] of this.#counts) {
      if (count > MAX_NOTES_PER_TOPIC) this.#give(`${topic}: ${counted(count - MAX_NOTES_PER_TOPIC, 'more note')}`)
    }
    this.#earlier = this.#given
    this.#given = new Set()
    this.#counts.clear()
  }

  #give(line: string): void {
    if (!this.#earlier.has(line) && !this.#given.has(line)) say(line)
    this.#given.add(line)
  }
}
