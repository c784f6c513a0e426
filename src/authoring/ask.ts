// One call to the tenant's model, for whatever the charts are waiting for.
import { openSteps } from '../action-plans/authoring.js'
import { type Links, providerError } from '../connections/links.js'
import { type ChatRequest, complete } from '../connections/model/chat.js'
import type { ModelConfig } from '../connections/model/config.js'
import type { Content } from '../connections/model/content.js'
import { ProviderError } from '../connections/provider.js'
import type { ActionPlanKey } from '../store/tenants/action-plans.js'
import { connectionFor } from '../tenants/wiring.js'
import { readInterviewAnswer, readSectionAnswer } from './answers.js'
import { interviewRequest, sectionRequest } from './requests.js'
import { authorOf, type PlanState } from './state.js'
import type { PlanInput } from './step.js'
import { readEarlier } from './views.js'

export const NO_MODEL = 'The tenant has no model connection. Add one, and send the message again.'

async function call(links: Links, tenantId: string, request: ChatRequest, signal: AbortSignal): Promise<Content> {
  const tenant = await links.host.cache.current(tenantId)
  const saved = connectionFor(tenant, 'model')
  if (!saved) throw new ProviderError(NO_MODEL, { isFinal: true })
  const { content } = await links
    .open(tenant, saved, signal)
    .use('call', (_provider, { config, http }) => complete({ config: config as ModelConfig, http }, request))
  return content
}

export async function askModel(
  links: Links,
  key: ActionPlanKey,
  state: PlanState,
  signal: AbortSignal,
): Promise<PlanInput> {
  const [step] = openSteps(state)
  const { version, feedback } = state.context
  const ask = (request: ChatRequest): Promise<Content> => call(links, key.tenantId, request, signal)
  try {
    if (!step) return readInterviewAnswer(await ask(interviewRequest(authorOf(state).context)))
    const sentBack = feedback === null ? null : await readEarlier(links.host.store.db, key, version - 1)
    const lastVersion = sentBack?.document ?? null
    return readSectionAnswer(await ask(sectionRequest(state, step, lastVersion)), step.schema, lastVersion)
  } catch (error) {
    const { message, fault } = providerError(error)
    return {
      type: 'call.failed',
      error: `${step ? `${step.schema} could not be written` : 'The interview could not go on'}. ${message}`,
      // A refusal or a filter would meet the same words again.
      isFinal: Boolean(fault.isFinal || fault.isAboutDialog),
      retryAfterMs: fault.retryAfterMs ?? 0,
    }
  }
}
