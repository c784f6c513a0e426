import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { parseMessage } from '../../src/contract/message.js'
import { Runner } from '../../src/engine/runner/runner.js'
import { DATABASES, openTestService } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  function newRunner(overrides) {
    const { store, cache, metrics, now } = service.runtime
    return new Runner({ db: store.db, cache, metrics, now, hasExecutor: false, onCommit() {}, ...overrides }, 1)
  }

  function say(runner, dialog, text) {
    const message = dialog.message({ text })
    const input = { kind: 'message', message: parseMessage(message), json: JSON.stringify(message) }
    return runner.submit({ key: { tenantId: dialog.tenant, dialogId: dialog.id }, input })
  }

  const textsOf = async (dialog) => (await dialog.history()).map(({ input }) => input.text)

  test('inputs that lost to another instance run again in order, before those that came meanwhile', async () => {
    const dialog = await service.dialog()
    const { cache } = service.runtime
    let meanwhile
    // The runner asks for the tenant between its read and its commit.
    async function tenant(...args) {
      if (!meanwhile) {
        meanwhile = [say(runner, dialog, 'third'), say(runner, dialog, 'fourth')]
        await dialog.say({ text: 'elsewhere' })
      }
      return cache.tenant(...args)
    }
    const runner = newRunner({ cache: { tenant, teamToStart: (...args) => cache.teamToStart(...args) } })
    await Promise.all([say(runner, dialog, 'first'), say(runner, dialog, 'second')])
    await Promise.all(meanwhile)
    expect(await textsOf(dialog)).toEqual(['elsewhere', 'first', 'second', 'third', 'fourth'])
  })

  test('a flooded dialog keeps its order, and waits behind the others after each batch', async () => {
    const [flooded, quiet] = [await service.dialog(), await service.dialog()]
    const commits = []
    const runner = newRunner({ onCommit: ({ dialogId }, entries) => commits.push([dialogId, entries.length]) })
    const texts = Array.from({ length: 260 }, (_, n) => `message ${n}`)
    await Promise.all([...texts.map((text) => say(runner, flooded, text)), say(runner, quiet, 'Hello')])
    expect(commits).toEqual([
      [flooded.id, 128],
      [quiet.id, 1],
      [flooded.id, 127],
      [flooded.id, 5],
    ])
    expect(await textsOf(flooded)).toEqual(texts)
  })
})
