// Sound records for the audit's tests, made by the real step. `at` has the entries that a test may spoil.
import { MemoryDialog } from '../../support/memory-dialog.js'
import { asking } from '../../support/plans.js'
import { SETTINGS } from './moves.js'

const MONEY = { amount: '45.00', currency: 'EUR' }

function recordOf(dialogId, settings, play) {
  const dialog = new MemoryDialog(settings, null, { isOnChannel: dialogId.startsWith('tg:') })
  const [answers, marks, texts] = [[], {}, []]
  function post(mark, type, fields = {}) {
    const id = `input-${answers.length}`
    const body = { ...fields, trace_id: id }
    const told = type === 'message' ? { plan: dialog.say({ text: id, ...body }) } : dialog.attempt(type, body)
    const { status: outcome = 'applied', plan, clearance } = told
    const { seq: version } = dialog.last
    const about = { of: fields.plan_id, paymentId: fields.payment_id, planId: plan?.plan_id, send: !!clearance }
    answers.push({ dialogId, id, type, outcome, version, ...about, sentTick: version, answeredTick: version })
    marks[mark] = version
    return plan?.plan_id
  }
  function pass(mark, seconds) {
    const [first] = dialog.pass(seconds)
    marks[mark] = first.seq
    return first.plan?.plan_id
  }
  play({ post, pass, texts, answers })
  dialog.pass(60)
  const history = dialog.history.map(({ seq, type, input, record }) =>
    JSON.parse(JSON.stringify({ ...record, seq, type, input: JSON.parse(input) })),
  )
  const planIds = dialogId.startsWith('tg:') ? [] : history.flatMap(({ plan }) => plan?.plan_id ?? [])
  const attempts = planIds.map((planId) => ({ dialogId, planId, behaviour: 'accept' }))
  const at = Object.fromEntries(Object.entries(marks).map(([mark, seq]) => [mark, history[seq - 1]]))
  return { dialogId, history, answers, attempts, texts, row: { version: history.length }, at }
}

export const pipelineRecord = () =>
  recordOf('chat-1', SETTINGS.shop, ({ post, pass, answers }) => {
    const ready = (mark, planId, fields) => post(mark, 'reply.ready', { plan_id: planId, text: 'Words', ...fields })
    const pay = (mark, step, id) => post(mark, `payment.${step}`, { payment_id: id, ...MONEY })
    ready('cleared', post('reply', 'message'))
    answers.push({ ...answers[0], outcome: 'duplicate' })
    post('question', 'message', asking('phone'))
    ready('', pass('followUp', 0.5))
    post('answer', 'message')
    post('takeover', 'operator.takeover')
    post('escalated', 'message')
    post('', 'operator.release')
    post('', 'mode.set', { mode: 'manual' })
    post('manual', 'message')
    post('', 'mode.set', { mode: 'semi_auto' })
    post('oldDraft', 'message')
    const draft = post('draft', 'message')
    ready('', draft)
    post('approval', 'operator.approve', { plan_id: draft })
    post('', 'mode.set', { mode: 'auto' })
    const payment = { ...MONEY, description: 'Screen' }
    post('paymentApproved', 'operator.approve', { plan_id: ready('paymentAsked', post('', 'message'), { payment }) })
    pay('early', 'confirmed', 'a')
    pay('earlyRequest', 'requested', 'a')
    pay('request', 'requested', 'b')
    pass('reminder', 0.5)
    pay('paid', 'confirmed', 'b')
    pay('', 'confirmed', 'b')
    pay('', 'requested', 'c')
    pass('', 0.5)
    pass('overdue', 1.5)
    pay('late', 'confirmed', 'c')
  })

export const channelRecord = () =>
  recordOf('tg:1', SETTINGS.channel, ({ post, pass, texts }) => {
    post('', 'message')
    pass('overtaken', 0.4)
    post('', 'message')
    post('', 'message')
    const planId = pass('successor', 0.4)
    post('ready', 'reply.ready', { plan_id: planId, text: 'Words' })
    texts.push({ text: 'Words' })
    post('', 'reply.sent', { plan_id: planId })
  })
