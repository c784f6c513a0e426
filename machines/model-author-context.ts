// What the model author's chart remembers, hears and says.

const MAX_TURNS = 50

export interface InterviewTurn {
  from: 'owner' | 'model'
  text: string
}

/** An answer that goes back to the model, as it wrote it. */
export interface Rejected {
  answer: string
  findings: { path: string; message: string }[]
}

export interface AuthorContext {
  interview: InterviewTurn[]
  messageIds: string[]
  /** The rest is about the step in hand. */
  rejected: Rejected | null
  mends: number
  /** Calls in a row that brought no answer. */
  failures: number
  error: string | null
}

/** How much there is of the latest version: none yet, some steps still open, or all of it. */
export type Stage = 'empty' | 'partial' | 'whole'

export type AuthorEvent =
  | { type: 'message'; text: string; id: string | null; stage: Stage }
  | { type: 'interview.answered'; question: string | null; requirements: string | null }
  | { type: 'section.accepted'; stage: Stage }
  /** `error` is for the owner, should this be the last try. */
  | { type: 'answer.rejected'; rejected: Rejected; error: string }
  | { type: 'call.failed'; error: string; isFinal: boolean; retryAfterMs: number }
  | { type: 'version.sent_back'; text: string }
  | { type: 'upload.sent_back'; text: string }
  | { type: 'version.started_by_hand' }
  | { type: 'section.written_by_hand' }

export type AuthorOutput =
  | { type: 'interview.done'; requirements: string }
  | { type: 'send_back'; feedback: string }
  | { type: 'draft.restarted' }
  | { type: 'approval_refused' }

export const FRESH_STEP = { rejected: null, mends: 0, failures: 0, error: null }

export const NO_AUTHOR: AuthorContext = { interview: [], messageIds: [], ...FRESH_STEP }

export function ownersWords({ interview }: AuthorContext): string[] {
  return interview.filter(({ from }) => from === 'owner').map(({ text }) => text)
}

export function lastWords(context: AuthorContext): string | undefined {
  return ownersWords(context).at(-1)
}

/** The opening description is always kept. Words sent again after a failure are not kept twice. */
export function withTurn({ interview }: AuthorContext, turn: InterviewTurn): InterviewTurn[] {
  const last = interview.at(-1)
  if (last?.from === turn.from && last.text === turn.text) return interview
  return [...(interview.length < MAX_TURNS ? interview : interview.toSpliced(1, 1)), turn]
}
