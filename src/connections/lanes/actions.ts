// What a channel cannot do goes to an executor, in a plan with no reply.

import { isPaymentRequest } from '../../../machines/action-list.js'
import type { Plan, PlannedAction } from '../../../machines/vocabulary.js'
import { type Delivery, type Destination, SENT } from '../../delivery/destination.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { laneOnChannel } from '../../tenants/wiring.js'
import type { Links } from '../links.js'
import { actionsToRun } from './reply-fate.js'

function isOwnIn({ omitsPayment }: Delivery): (action: PlannedAction) => boolean {
  return (action) => laneOnChannel(action) === 'actions' && !(omitsPayment && isPaymentRequest(action))
}

export function actionsLane(links: Links, { settings }: Tenant, executor: Destination): Destination {
  return {
    async deliver(delivery, signal) {
      const actions = await actionsToRun(links.host, delivery, settings, isOwnIn(delivery))
      if (!actions) return { status: 'waiting' }
      if (actions.length === 0) return SENT
      const plan: Plan = {
        ...delivery.stored.plan,
        should_respond: false,
        skip_response: true,
        approved_text: null,
        // They are cleared already. An executor would ask about a client-facing one, and hear that the plan has gone out.
        actions_to_execute: actions.map((action) => ({ ...action, client_facing: false })),
      }
      return executor.deliver({ ...delivery, plan }, signal)
    },
    alarm(delivery, error) {
      const own = delivery.stored.plan.actions_to_execute.filter(isOwnIn(delivery))
      const types = own.map((action) => action.action_type).join(', ')
      return { type: 'escalation.requested', reason: `the executor did not take ${types} (${error})` }
    },
  }
}
