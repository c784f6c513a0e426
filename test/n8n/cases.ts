// What the walk does. Each case ends by listing all that its client got, so a lost or doubled reply fails it,
// and the transcript must show just those replies as sent.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../support/process.js'
import { ok } from './pipeline.js'

/** The planner gives up on an attempt after 15 s. */
const SLOW_MS = 17_000
const INTAKE = { funnel: { actions: ['create_intake', 'send_template'] } }
// biome-ignore lint/suspicious/noTemplateCurlyInString: text that must not be evaluated
const AWKWARD_TEXT = '={{ 6 * 7 }} "quoted" \\ ${1}\nПривет 👋 }}'

async function repliesOnRecord(dialog) {
  const items = (await dialog.transcript()).filter(({ plan_id }) => plan_id)
  return items.map(({ text, status }) => [text, status])
}

/** `unsent` are the transcript's other replies, as `[text, status]`. */
async function expectOutcome(dialog, replies, actions, unsent = []) {
  await dialog.settled()
  assert.deepEqual({ replies: dialog.replies, actions: dialog.actions }, { replies, actions })
  assert.deepEqual(await dialog.deliveriesWith('dead'), [])
  const onRecord = await repliesOnRecord(dialog)
  const sent = onRecord.filter(([, status]) => status === 'sent').map(([text]) => text)
  assert.deepEqual({ sent, unsent: onRecord.filter(([, status]) => status !== 'sent') }, { sent: replies, unsent })
}

/** For `before`: does `act` on the first call that `applies` to, and lets the others through. */
function onFirst(act, applies = () => true) {
  let isSpent = false
  return async (body) => {
    if (isSpent || !applies(body)) return
    isSpent = true
    return act()
  }
}

const fail = () => Promise.reject(new Error('down'))
const isTemplate = ({ action }) => action.action_type === 'send_template'
const staffReply = (dialog, fields) => ({ ...dialog.ids, operator_id: 'desk-1', ...fields })

export const CASES = {
  async 'a slow run does nothing twice, and the next reply waits for it'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.actions = onFirst(() => sleep(SLOW_MS))
    await dialog.say('First', INTAKE)
    await dialog.say('Second')
    const wasRefused = async () => (await dialog.deliveriesWith('pending')).some((plan) => /503/.test(plan.last_error))
    await until('the repeat to be turned away', wasRefused, 60_000, 100)
    await expectOutcome(dialog, ['Re: First', 'Re: Second'], ['create_intake', 'send_template'])
  },

  async 'a slow run that then fails is tried again'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.messenger = onFirst(() => sleep(SLOW_MS).then(fail))
    await dialog.say('Hello', INTAKE)
    await expectOutcome(dialog, ['Re: Hello'], ['create_intake', 'send_template'])
  },

  async 'a plan that keeps failing goes to an operator, and can be retried'({ openDialog }) {
    const dialog = await openDialog({ operator_mode: 'semi_auto' })
    dialog.before.messenger = fail
    const { plan } = await dialog.say('Hello')
    await dialog.settled()
    const approval = await dialog.send('operator.approve', { plan_id: plan.plan_id })
    await dialog.settled()
    assert.equal((await dialog.view()).wait_for_event, 'operator_response')
    assert.deepEqual(dialog.replies, [])
    assert.deepEqual(await repliesOnRecord(dialog), [['Re: Hello', 'failed']])
    dialog.before = {}
    await dialog.retry(approval.plan.plan_id)
    await expectOutcome(dialog, ['Re: Hello'], ['notify_operator_with_draft', 'notify_operator'])
  },

  async 'a reply stays sent when the template after it keeps failing'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.actions = (body) => (isTemplate(body) ? fail() : undefined)
    await dialog.say('Hello', INTAKE)
    await dialog.settled()
    assert.equal((await dialog.view()).wait_for_event, 'operator_response')
    assert.deepEqual(dialog.replies, ['Re: Hello'])
    assert.deepEqual(await repliesOnRecord(dialog), [['Re: Hello', 'sent']])
  },

  async 'a confirmation that the planner refuses does not send the reply again'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.messenger = () => ({ external_id: { not: 'an id' } })
    await dialog.say('Hello')
    await expectOutcome(dialog, ['Re: Hello'], [])
  },

  async 'an echo is known by its text before the send returns, and by its id after'({ openDialog, webhook }) {
    const dialog = await openDialog()
    const echoes = []
    const echo = async (fields) =>
      echoes.push((await ok(webhook('planner-staff-reply', { ...dialog.ids, ...fields }))).status)
    dialog.before.messenger = onFirst(() => echo({ text: 'Re: One' }).then(() => ({ external_id: 7001 })))
    await dialog.say('One')
    await dialog.settled()
    await echo({ message_id: '7001', text: 'As the messenger formatted it' })
    assert.deepEqual(echoes, ['duplicate', 'duplicate'])
    await dialog.say('Two')
    await expectOutcome(dialog, ['Re: One', 'Re: Two'], [])
  },

  async 'an auto reply comes with its actions, and text stays text'({ openDialog }) {
    const dialog = await openDialog()
    await dialog.say(AWKWARD_TEXT, INTAKE)
    await expectOutcome(dialog, [`Re: ${AWKWARD_TEXT}`], ['create_intake', 'send_template'])
  },

  async 'plans with no actions are answered in order'({ openDialog }) {
    const dialog = await openDialog()
    for (const text of ['One', 'Two', 'Three']) assert.deepEqual((await dialog.say(text)).plan.actions_to_execute, [])
    await expectOutcome(dialog, ['Re: One', 'Re: Two', 'Re: Three'], [])
  },

  async 'a stage change asks the client to confirm'({ openDialog }) {
    const dialog = await openDialog({ stages: { confirmation: { on_enter_actions: ['create_intake'] } } })
    dialog.before.model = ({ delivery }) => ({ text: delivery.plan.response_goal.type })
    const funnel = {
      previous_stage: 'booking',
      current_stage: 'confirmation',
      changed: true,
      behavior_type: 'COLLECT_REQUIRED',
      masks: { complete: true },
      response: { type: 'stage_complete', next_stage: 'confirmation' },
    }
    await dialog.say('Tomorrow at ten', { funnel })
    await expectOutcome(dialog, ['confirm'], ['create_intake'])
  },

  async 'an edited approval sends the edit, and then the held template'({ openDialog }) {
    const dialog = await openDialog({ operator_mode: 'semi_auto' })
    const { plan } = await dialog.say(AWKWARD_TEXT, INTAKE)
    await expectOutcome(dialog, [], ['notify_operator_with_draft', 'create_intake'])
    assert.equal((await dialog.view()).pending.draft, `Re: ${AWKWARD_TEXT}`)
    await dialog.send('operator.approve', { plan_id: plan.plan_id, text: AWKWARD_TEXT })
    await expectOutcome(dialog, [AWKWARD_TEXT], ['notify_operator_with_draft', 'create_intake', 'send_template'])
  },

  async 'a draft that is overtaken while it is written blocks nothing'({ openDialog }) {
    const dialog = await openDialog({ operator_mode: 'semi_auto' })
    dialog.before.model = onFirst(() => dialog.say('Second').then(() => undefined))
    await dialog.say('First')
    await dialog.settled()
    await dialog.send('operator.approve', { plan_id: (await dialog.view()).pending.plan_id })
    await expectOutcome(dialog, ['Re: First, Second'], ['notify_operator_with_draft', 'notify_operator_with_draft'])
  },

  async 'a takeover holds the reply and its template, and a release brings the bot back'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.model = onFirst(() => dialog.send('operator.takeover').then(() => undefined))
    await dialog.say('Hello', INTAKE)
    await dialog.settled()
    await dialog.send('operator.reply', { text: 'A person here' })
    await dialog.send('operator.release')
    await dialog.say('Thanks')
    await expectOutcome(
      dialog,
      ['A person here', 'Re: Thanks'],
      ['create_intake', 'update_context'],
      [['Re: Hello', 'not_sent']],
    )
  },

  async 'a takeover just after the reply still holds the template'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.messenger = onFirst(() => dialog.send('operator.takeover'))
    await dialog.say('Hello', INTAKE)
    await expectOutcome(dialog, ['Re: Hello'], ['create_intake'])
  },

  async 'a repeated message and a repeated delivery change nothing'({ openDialog, webhook }) {
    const dialog = await openDialog()
    await dialog.say('Hello', { ...INTAKE, message_id: 'm-1' })
    assert.equal((await dialog.say('Hello', { ...INTAKE, message_id: 'm-1' })).planner.status, 'duplicate')
    await dialog.settled()
    await ok(webhook('planner-executor', dialog.deliveries[0]))
    await expectOutcome(dialog, ['Re: Hello'], ['create_intake', 'send_template'])
  },

  async 'a failed run is taken up where it stopped'({ openDialog }) {
    const dialog = await openDialog()
    dialog.before.model = onFirst(() => [])
    dialog.before.actions = onFirst(fail, isTemplate)
    await dialog.say('Hello', INTAKE)
    await expectOutcome(dialog, ['Re: Hello'], ['create_intake', 'send_template'])
  },

  async 'a notice goes through the messenger, and its echo is known'({ openDialog, webhook }) {
    const dialog = await openDialog({ escalation: { on_phrases: ['human'] }, notices: { handover: AWKWARD_TEXT } })
    dialog.before.messenger = () => ({ external_id: 7002 })
    await dialog.say('A human, please')
    await until('the notice', () => dialog.replies.length > 0, 60_000, 100)
    await expectOutcome(dialog, [AWKWARD_TEXT], ['notify_operator'])
    const echo = await ok(webhook('planner-staff-reply', { ...dialog.ids, message_id: '7002', text: 'Formatted' }))
    assert.equal(echo.status, 'duplicate')
  },

  async 'a burst gets one reply, and the price in it waits for approval'({ openDialog }) {
    const dialog = await openDialog({ burst: { window_seconds: 8 }, approval: { required_for: { prices: true } } })
    await dialog.say('Hello', INTAKE)
    await dialog.say('Is it €90?')
    await until('the draft', async () => (await dialog.view()).pending, 60_000, 200)
    await dialog.settled()
    await dialog.send('operator.approve', { plan_id: (await dialog.view()).pending.plan_id })
    await dialog.settled()
    assert.deepEqual(dialog.replies, ['Re: Hello, Is it €90?'])
    assert.deepEqual(dialog.actions, ['create_intake', 'notify_operator_with_draft', 'send_template'])
  },

  async 'a reply from another app is recorded once, and silences the bot'({ openDialog, webhook }) {
    const dialog = await openDialog()
    await dialog.say('Hello')
    await dialog.settled()
    const typed = staffReply(dialog, { message_id: 'é 1', text: AWKWARD_TEXT })
    const spoken = staffReply(dialog, { message_id: 'é 2', media: { type: 'voice' } })
    for (const reply of [typed, typed, spoken]) await ok(webhook('planner-staff-reply', reply))
    const recorded = (await dialog.history()).filter(({ type }) => type === 'operator.reply')
    assert.deepEqual(
      recorded.map(({ input }) => input.media ?? input.text),
      [AWKWARD_TEXT, spoken.media],
    )
    assert.equal((await dialog.view()).assignee, 'desk-1')
    await dialog.say('Thanks')
    await expectOutcome(dialog, ['Re: Hello'], ['notify_operator'])
  },
}

/** These break what the others share. */
export const LONE_CASES = {
  async 'a refused message stays in n8n, and is answered once it is retried'({ openDialog, planner, n8n }) {
    const dialog = await openDialog()
    const setKey = async (key) => {
      const { id, name, type } = (await n8n.editor('GET', '/credentials')).find(({ name }) => name === 'Planner key')
      await n8n.editor('PATCH', `/credentials/${id}`, { name, type, data: { name: 'Authorization', value: key } })
    }
    await setKey('Bearer revoked')
    const refused = await dialog.post('Hello')
    await setKey(`Bearer ${(await ok(planner.call('POST', '/v1/keys', { name: 'new', role: 'pipeline' }))).key}`)
    assert.equal(refused.status, 500)

    const filter = encodeURIComponent(JSON.stringify({ workflowId: 'plannerForward01', status: ['error'] }))
    const { results } = await n8n.editor('GET', `/executions?filter=${filter}`)
    assert.equal(results.length, 1)
    await n8n.editor('POST', `/executions/${results[0].id}/retry`, {})
    await expectOutcome(dialog, ['Re: Hello'], [])
  },
}
