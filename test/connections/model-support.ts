// The model provider on its own: real HTTP and real plans, with no service around it.
import { callProvider } from '../../src/connections/http.js'
import { model } from '../../src/connections/model/index.js'
import { createAgents } from '../../src/delivery/agents.js'
import { MemoryDialog } from '../support/memory-dialog.js'

export const AGENT = {
  agent_name: 'Triage',
  objective: 'Find out what is broken',
  module_name: 'Diagnosis',
}

/** With `origin`, every call goes there, whatever host the config names. */
export function linkTo({ type: _type, ...config }, { dialog = new MemoryDialog(), origin } = {}) {
  const context = {
    agents: createAgents({ isPublicOnly: false }),
    signal: new AbortController().signal,
    now: () => dialog.nowMs,
  }
  return {
    config: model.config.parse(config),
    settings: dialog.settings,
    now: context.now,
    http: (url, request) => callProvider(origin ? origin + new URL(url).pathname : url, request, context),
  }
}

export function item(seq, from, text, fields) {
  const status = from === 'bot' || from === 'operator' ? 'sent' : null
  return { seq, from, text, media: [], status, edited: false, notice: null, plan_id: null, ...fields }
}

/** For the dialog's latest plan. By default the transcript is its messages. */
export function requestFor(dialog, { agent = null, ...fields } = {}) {
  if (dialog.history.length === 0) dialog.say()
  const { seq, plan } = dialog.history.findLast((entry) => entry.plan?.should_respond)
  const messages = dialog.history.filter(({ type }) => type === 'message')
  return {
    seq,
    plan: { ...plan, agent },
    dialog: dialog.view,
    transcript: messages.map((entry) => item(entry.seq, 'client', entry.view.last_message.text)),
    takesPayments: true,
    handoffs: [],
    ...fields,
  }
}

export function write(config, fields, dialog = new MemoryDialog()) {
  return model.write(linkTo(config, { dialog }), requestFor(dialog, fields))
}
