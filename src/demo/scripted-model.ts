// Stands in for a model, over the same API. It is a script: it answers with lines of the shop's knowledge.
import { Hono } from 'hono'
import type { ChatMessage } from '../connections/model/chat.js'
import { ANSWERED_APART } from '../connections/model/turns.js'

export const MODEL_NAME = 'scripted'

const WANTS_PERSON = /\b(?:person|human|operator|manager|refund)/i
const FILLER = new Set(['with', 'your', 'have', 'that', 'this', 'from', 'take', 'ever'])
const AT_A_LOSS = 'I am only a script. Ask what we fix, where we are, when we are open, or how much a screen is.'

/** Four letters stand for a word, so that "screens" finds "screen". */
function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}{4,}/gu) ?? []
  return words.map((word) => word.slice(0, 4)).filter((stem) => !FILLER.has(stem))
}

/** The line that shares the most words with a question, and the first of those that tie. */
function bestLine(question: string, lines: string[]): string | undefined {
  const asked = stemsOf(question)
  const scores = lines.map(stemsOf).map((stems) => asked.filter((stem) => stems.includes(stem)).length)
  return lines[scores.indexOf(Math.max(1, ...scores))]
}

function answerTo(messages: ChatMessage[]): { reply: string; handover: string | null } {
  const knowledge = /^# What you know\n(.*?)\n\n# Your answer$/ms.exec(messages[0]?.content ?? '')?.[1] ?? ''
  const written = messages.at(-1)?.content ?? ''
  if (WANTS_PERSON.test(written)) return { reply: '', handover: 'The client wants a person' }
  const questions = written.split('\n\n').filter((message) => !message.endsWith(ANSWERED_APART))
  const found = questions.flatMap((question) => bestLine(question, knowledge.split('\n')) ?? [])
  return { reply: [...new Set(found)].join(' ') || AT_A_LOSS, handover: null }
}

export function scriptedModel(): Hono {
  return new Hono().post('/v1/chat/completions', async (context) => {
    const { model, messages } = await context.req.json<{ model: string; messages: ChatMessage[] }>()
    if (model !== MODEL_NAME) return context.json({ error: { message: `The demo has only "${MODEL_NAME}"` } }, 404)
    const message = { role: 'assistant', content: JSON.stringify(answerTo(messages)) }
    return context.json({ model, choices: [{ index: 0, finish_reason: 'stop', message }] })
  })
}
