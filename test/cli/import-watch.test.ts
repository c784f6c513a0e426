import { readdirSync } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startCluster } from '../support/postgres.js'
import { until } from '../support/process.js'
import { scratchFolder } from '../support/service.js'
import { connect, gatedService, hasPostgres, pipelineDatabase } from './import-support.js'

const WATCH = ['--watch', '0.05', '--tenant', 'shop']

/** Each round reads the settings once, so by the third reading one whole round has begun and ended. */
function wholeRound(service) {
  const rounds = () => service.calls.filter((line) => line === 'GET shop/settings').length
  const target = rounds() + 3
  return until('a whole round', () => rounds() >= target)
}

describe.runIf(hasPostgres)('--watch', () => {
  test('it posts only the column that changed, and never undoes an operator', async () => {
    const [database, service] = await Promise.all([pipelineDatabase(), gatedService()])
    const folder = scratchFolder()
    onTestFinished(folder.remove)
    const watch = service.start(database.url, WATCH, { TMPDIR: folder.path })
    await wholeRound(service)
    await service.dialog('held').send('mode.set', { mode: 'auto' })
    await service.dialog('vip').send('vip.set', { is_vip: false })
    await service.dialog('late').send('mode.set', { mode: 'manual' })
    await database.run(`
      update elo_t_dialogs set is_vip = true where id = 'held';
      update elo_t_dialogs set operator_mode_override = 'semi_auto' where id = 'vip';
      insert into elo_t_dialogs values ('late', 'shop', 'auto', true), ('new', 'shop', null, false)`)
    await wholeRound(service)
    expect(await Promise.all(['held', 'vip', 'late', 'new'].map(service.marks))).toEqual([
      ['auto', true],
      ['semi_auto', false],
      ['manual', true],
      'absent',
    ])

    service.writes()
    await database.run(
      `update elo_t_dialogs set operator_mode_override = 'loud' where id = 'held'; delete from elo_t_dialogs where id = 'vip'`,
    )
    await wholeRound(service)
    expect(service.writes()).toEqual([])
    await database.run(`update elo_t_dialogs set operator_mode_override = null where id = 'held'`)
    await wholeRound(service)
    expect(await service.marks('held')).toEqual([null, true])

    expect(readdirSync(folder.path)).toHaveLength(1)
    const { code, stderr } = await watch.stop('SIGINT')
    expect([code, readdirSync(folder.path)]).toEqual([0, []])
    expect(stderr.match(/skipped id "held"/g)).toHaveLength(1)
  })

  test('a restart catches up with the rows, except where an operator had the last word', async () => {
    const [database, service] = await Promise.all([pipelineDatabase(), gatedService()])
    await service.apply(database.url)
    await service.dialog('held').send('mode.set', { mode: null })
    await service.dialog('plain').send('vip.set', { is_vip: true })
    await database.run(`update elo_t_dialogs set is_vip = false where id = 'vip'`)
    const watch = service.start(database.url, WATCH)
    await wholeRound(service)
    expect(await Promise.all(['held', 'plain', 'vip'].map(service.marks))).toEqual([
      [null, false],
      [null, true],
      [null, false],
    ])
    expect(watch.stderr).toContain('left as an operator set it: mode of dialog held in tenant shop')
  })

  test('a failed post is tried again, unless an operator has acted since', async () => {
    const [database, service] = await Promise.all([pipelineDatabase(), gatedService()])
    const watch = service.start(database.url, WATCH)
    await wholeRound(service)
    await service.dialog('vip').send('mode.set', { mode: 'auto' })
    service.before = (line) => line.startsWith('POST')
    await database.run(`update elo_t_dialogs set operator_mode_override = 'semi_auto'`)
    await wholeRound(service)
    await service.dialog('held').send('mode.set', { mode: 'auto' })
    await wholeRound(service)
    service.before = () => false
    await wholeRound(service)
    expect(await Promise.all(['plain', 'vip', 'held'].map(service.marks))).toEqual([
      ['semi_auto', false],
      ['semi_auto', true],
      ['auto', false],
    ])
    expect(watch.stderr.match(/no answer from .*; trying again/g)).toHaveLength(1)
  })

  test('it outlives the database, and stops at once while a call hangs', async () => {
    const cluster = await startCluster({ fsync: 'off' })
    onTestFinished(cluster.destroy)
    const [database, service] = await Promise.all([pipelineDatabase('', cluster.url), gatedService()])
    const watch = service.start(database.url, WATCH)
    await wholeRound(service)
    await database.run('begin; lock elo_t_dialogs')
    await until('a read to wait', async () => (await database.run('select from pg_locks where not granted')).length > 0)
    cluster.stop()
    await until('the outage to be told', () => watch.stderr.includes('nothing listens'))
    cluster.start()
    await connect(database.url)`update elo_t_dialogs set is_vip = true where id = 'plain'`
    await wholeRound(service)
    expect(await service.marks('plain')).toEqual([null, true])

    await new Promise((hanging) => {
      service.before = () => new Promise(() => hanging())
    })
    expect(await watch.stop('SIGTERM')).toMatchObject({ code: 0 })
  })
})
