// The one way in which the pane acts. Whatever is sent is fixed at the press, from what was on screen by then.
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { problemOf, tenantPath } from '../api/http.js'
import { type Sending, sendingIn } from '../health/sending.js'
import { useHealth } from '../health/use-health.js'
import { useCell } from '../lib/cell.js'
import { type Me, operatorId } from '../shell/session.js'
import { nameOf } from '../words/inbox.js'
import { type Seen, usePageVisible, useSeen, useSettled } from './attention.js'
import type { Question } from './confirmation.js'
import { type Desk, deskAt, leaveDesk, reconcile, seatName } from './desk.js'
import { enqueue, forget, type OperatorEvent, openSeat, premiseOf, type Send, sends, sendsAt } from './sends.js'
import { useConversation } from './use-conversation.js'

const TAKES_SEEN_SEQ = /^operator\.(?:approve|reply|release|close|dismiss)$/

interface SendOptions {
  /** The operator is asked this first. */
  ask?: Omit<Question, 'onConfirm'> | false | undefined
  /** The text box is emptied into the send. */
  takesWords?: boolean
  /** Applied to the desk as the event leaves. */
  desk?: Partial<Desk>
}

export interface DialogControls extends Sending {
  loaded: ReturnType<typeof useConversation>
  /** Undefined until it is read, and once it is erased. */
  view: DialogView | undefined
  isMissing: boolean
  operator: string
  /** Another operator, who has the dialog. */
  colleague: string | null
  desk: Desk
  change(changes: Partial<Desk>): void
  seen: Seen
  isAtEnd: boolean
  setAtEnd(isAtEnd: boolean): void
  /** Nothing that moves a button, or changes its meaning, has just happened. */
  isSteady: boolean
  /** A press came too soon after a change, and did nothing. */
  wasHeld: boolean
  setHeld(wasHeld: boolean): void
  question: Question | null
  ask(question: Question | null): void
  sends: Send[]
  send(event: OperatorEvent, options?: SendOptions): void
}

function situationOf(view: DialogView | undefined, { shown }: Desk): string {
  if (!view) return ''
  const { status, assignee, operator_mode: mode, is_vip: isVip, payment, pending, needs } = view
  const draft = [pending?.plan_id, shown?.plan_id, shown?.draft]
  return stringifyJson([status, assignee, mode, isVip, payment, view.state, draft, needs.map(({ kind }) => kind)])
}

/** `showsChat`: the conversation, and not the chart, is in front. */
export function useDialog(me: Me, tenant: string, dialogId: string, showsChat: boolean): DialogControls {
  const seat = { owner: me.name, tenant, dialogId }
  const operator = operatorId(me)
  const loaded = useConversation(tenantPath(tenant, 'dialogs', dialogId), dialogId)
  const isMissing = problemOf(loaded.error)?.status === 404
  const view = isMissing ? undefined : loaded.data?.view

  const cell = deskAt(seat)
  const desk = useCell(cell)
  const change = (changes: Partial<Desk>): void => cell.set({ ...cell.value, ...changes })
  useLayoutEffect(() => {
    const next = view ? reconcile(cell.value, view.pending) : cell.value
    // Words that were begun before the dialog was read count from its first reading.
    if (view && next.reply !== '' && next.begunAt === 0) cell.set({ ...next, begunAt: view.version })
    else if (next !== cell.value) cell.set(next)
  }, [view, desk])

  const isErased = useRef(false)
  isErased.current = isMissing
  useLayoutEffect(() => openSeat.set(showsChat ? seatName(seat) : null), [showsChat])
  useLayoutEffect(() => {
    return () => {
      if (openSeat.value === seatName(seat)) openSeat.set(null)
      for (const send of sendsAt(seat)) if (send.state === 'done' || isErased.current) forget(send)
      leaveDesk(seat, isErased.current)
    }
  }, [])

  const [isAtEnd, setAtEnd] = useState(true)
  const isVisible = usePageVisible()
  const seen = useSeen(loaded.data, operator, isAtEnd && isVisible && showsChat)
  const isSteady = useSettled(`${isVisible} ${situationOf(view, desk)}`)
  const [wasHeld, setHeld] = useState(false)
  const [question, ask] = useState<Question | null>(null)

  useCell(sends)
  const isShown = ({ version = Number.POSITIVE_INFINITY }: Send): boolean => version <= (view?.version ?? 0)
  const here = sendsAt(seat)
  const ended = here.filter(({ state }) => state === 'done' || state === 'refused')
  useLayoutEffect(() => {
    if (ended.length > 0) void loaded.reload()
    if (ended.at(-1)?.refusal?.code === 'unseen') setAtEnd(true)
  }, [ended.at(-1)?.key])
  useLayoutEffect(() => {
    for (const send of here.filter(isShown)) forget(send)
  })

  function send(given: OperatorEvent, { ask: asked, takesWords, desk: changes }: SendOptions = {}): void {
    if (!view) return
    const event = { ...given, ...(TAKES_SEEN_SEQ.test(given.type) && { seen_seq: seen.seq }), operator_id: operator }
    const { purpose, editOf, begunAt } = desk
    const words = takesWords ? { purpose, text: desk[purpose], editOf, begunAt } : null
    const premise = premiseOf(event, view)
    const onConfirm = (note?: string): void => {
      const endsDraft = /^operator\.(?:approve|reject|reply|takeover|close)$/.test(event.type)
      change({
        ...(words && { [purpose]: '' }),
        ...(words?.purpose === 'reply' && { editOf: null }),
        ...(endsDraft && { decided: desk.shown?.plan_id ?? null, isDraftLost: false }),
        ...changes,
      })
      setHeld(false)
      if (words) setAtEnd(true)
      enqueue({ ...seat, client: nameOf(view), event: { ...event, ...(note && { note }) }, words, premise })
    }
    if (asked) ask({ ...asked, onConfirm })
    else onConfirm()
  }

  const health = useHealth(seat.tenant)
  return {
    loaded,
    view,
    isMissing,
    operator,
    colleague: view?.assignee === operator ? null : (view?.assignee ?? null),
    ...sendingIn(health, seat.dialogId),
    desk,
    change,
    seen,
    isAtEnd,
    setAtEnd,
    isSteady,
    wasHeld,
    setHeld,
    question,
    ask,
    sends: here.filter((each) => !isShown(each)),
    send,
  }
}
