// What all witnesses know: the settings, the facts that decide the mode, and what became of each plan.
import { isDecision, isDraft, speaks, waitsForMore } from './reading.js'

const MODES = ['auto', 'semi_auto', 'manual']

export class Scene {
  override = null
  isVip = false
  message = {}
  messageSeq = null
  /** A timer keeps the settings that it started under, so some checks hold only until these change. */
  isSteady = true
  /** The entries whose plans had something for the client. */
  outgoing = []
  /** Ids of the plans that an executor has taken up, with `reply.ready` or `reply.sent`. */
  taken = new Set()
  /** The entry of each draft, by its id. */
  drafts = new Map()

  constructor(dialog, hours, reached) {
    Object.assign(this, { dialog, hours, reached, before: dialog.view })
  }

  get settings() {
    return this.dialog.settings
  }

  /** The entry of the draft that was pending before this input. */
  get draft() {
    return this.drafts.get(this.before.pending?.plan_id)
  }

  /** The latest few that no executor has taken up. */
  get queued() {
    return this.outgoing.slice(-6).filter(({ plan }) => !this.taken.has(plan.plan_id))
  }

  isRaised(agent) {
    return this.isVip || this.message.context?.priority === 'high' || /approval|feedback/.test(agent?.human_interaction)
  }

  modeWith(agent) {
    const { channel_accounts: accounts, operator_mode: tenants } = this.settings
    const configured = MODES.indexOf(accounts[this.account]?.operator_mode ?? tenants)
    const mode = this.override ?? MODES[Math.max(configured, MODES.indexOf(this.message.operator_mode))]
    return mode === 'auto' && this.isRaised(agent) ? 'semi_auto' : mode
  }

  /**
   * `origin` is the entry that first proposed what this one drafts again or releases.
   * `proposer` is the entry itself, or the last message of the burst that it ends.
   */
  begin(entry) {
    const { type, input, plan } = entry
    if (entry.isLatest) {
      const account = input.channel_account_id ?? this.account
      Object.assign(this, { message: input, messageSeq: entry.seq, account })
    }
    if (type === 'mode.set') this.override = input.mode
    if (type === 'vip.set') this.isVip = input.is_vip
    if (/^reply\./.test(type)) this.taken.add(input.plan_id)
    const named = this.outgoing.find((sent) => type === 'reply.ready' && sent.plan.plan_id === input.plan_id)
    const earlier = isDecision(entry) || type === 'operator.reject' ? this.draft : this.draft ? null : named
    entry.origin = earlier?.origin ?? entry
    if (waitsForMore(plan)) this.lastInBurst = entry
    entry.proposer = type === 'timer.burst' ? this.lastInBurst : entry
    if (isDraft(plan)) this.drafts.set(plan.plan_id, entry)
  }

  end(entry) {
    if (speaks(entry.plan)) this.outgoing.push(entry)
    for (const sent of this.outgoing.slice(-6)) sent.couldSend = this.dialog.maySend(sent.plan)
    this.before = entry.view
  }
}
