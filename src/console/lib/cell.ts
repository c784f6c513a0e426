import { useLayoutEffect, useState } from 'preact/hooks'

/** A value outside the component tree that components can follow. */
export class Cell<Value> {
  readonly #listeners = new Set<(value: Value) => void>()

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value
    for (const listener of [...this.#listeners]) listener(value)
  }

  subscribe(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, setSeen] = useState(() => cell.value)
  useLayoutEffect(() => {
    setSeen(() => cell.value)
    return cell.subscribe((value) => setSeen(() => value))
  }, [cell])
  return cell.value
}
