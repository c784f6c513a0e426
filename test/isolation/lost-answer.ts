import { onTestFinished, vi } from 'vitest'

/** The next hot statement of this name runs, and then fails as if the link had dropped. Answers with a list that gets its name. */
export function loseAnswerOf(db, pattern) {
  const { session } = db._
  const prepare = session.prepareQuery.bind(session)
  const lost = []
  const spy = vi.spyOn(session, 'prepareQuery').mockImplementation((query, fields, name, ...rest) => {
    const prepared = prepare(query, fields, name, ...rest)
    if (lost.length > 0 || !pattern.test(name)) return prepared
    lost.push(name)
    const dropped = Object.assign(new Error('the link dropped'), { code: 'ECONNRESET' })
    return { execute: (params) => prepared.execute(params).then(() => Promise.reject(dropped)) }
  })
  onTestFinished(() => spy.mockRestore())
  return lost
}
