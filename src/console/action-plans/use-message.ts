// An owner's message to the model. It keeps its id until it is known to have arrived, so a repeat changes nothing.
import { useEffect } from 'preact/hooks'
import type { InterviewTurn } from '../../contract/authoring.js'
import { call, isUnanswered } from '../api/http.js'
import type { Cell } from '../lib/cell.js'
import { randomHex } from '../lib/random.js'
import { planPath } from './requests.js'
import { useKept } from './use-kept.js'

interface Attempt {
  id: string
  name: string
  message: string
  /** The interview's length when it was first sent. */
  after: number
}

export interface Message {
  text: Cell<string>
  /** The plan that an earlier message went to with no answer. */
  unconfirmedFor: string | undefined
  send(name: string, message: string): Promise<void>
}

/** `box` is the plan's name, or empty for the form of a new plan. */
export function useMessage(tenant: string, box: string, interview: InterviewTurn[] = []): Message {
  const text = useKept(tenant, box, 'message')
  const kept = useKept(tenant, box, 'attempt')
  const last = kept.value === '' ? null : (JSON.parse(kept.value) as Attempt)

  function settle({ message }: Attempt): void {
    kept.set('')
    if (text.value.trim() === message) text.set('')
  }

  const hasArrived =
    last && interview.slice(last.after).some((turn) => turn.from === 'owner' && turn.text === last.message)
  useEffect(() => {
    if (hasArrived) settle(last)
  }, [hasArrived])

  async function send(name: string, typed: string): Promise<void> {
    const message = typed.trim()
    const isRepeat = last?.name === name && last.message === message
    const attempt = isRepeat ? last : { id: randomHex(), name, message, after: interview.length }
    kept.set(JSON.stringify(attempt))
    try {
      await call(planPath(tenant, name, 'author'), { method: 'POST', body: { message, message_id: attempt.id } })
    } catch (error) {
      if (!isRepeat && !isUnanswered(error)) kept.set('')
      throw error
    }
    settle(attempt)
  }

  return { text, unconfirmedFor: last?.name, send }
}
