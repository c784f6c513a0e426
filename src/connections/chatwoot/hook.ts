import { dialogIdOf, type Hook, ProviderError } from '../provider.js'
import type { ChatwootLink } from './config.js'
import { rememberDraft, takeCommand } from './drafts.js'
import { authorOf, type Message, readEvent } from './events.js'
import { type Memory, withMemory } from './memory.js'
import { assertSigned } from './signature.js'
import { follow, isWithPeople, takeStatusBeside, takeStatusChange } from './status-in.js'
import { impliedStatus } from './status-out.js'
import { clientMessage, NOBODY, staffReply } from './translate.js'

async function takeClientMessage(link: ChatwootLink, memory: Memory, message: Message): Promise<void> {
  const { conversation } = message
  const dialogId = dialogIdOf(link, conversation.id)
  await takeStatusBeside(link, memory, conversation)
  if (isWithPeople(memory.status) && !(await link.dialogs.view(dialogId)))
    await link.dialogs.post(dialogId, { type: 'operator.takeover', operator_id: NOBODY })
  const said = await link.dialogs.say(String(conversation.id), clientMessage(message))
  // After its last try Chatwoot opens the conversation, so that an agent sees what we could not take.
  if (said.status === 'refused') throw new ProviderError(`Message ${message.id} was refused as ${said.code}`)
  if (said.status === 'applied') memory.leftAlone = null
}

async function takeStaffReply(link: ChatwootLink, memory: Memory, message: Message): Promise<void> {
  const { id, status, updated_at: at } = message.conversation
  const dialogId = dialogIdOf(link, id)
  if (isWithPeople(status)) await takeStatusBeside(link, memory, message.conversation)
  const force = (await link.dialogs.view(dialogId))?.assignee === NOBODY
  const posted = await link.dialogs.post(dialogId, { ...staffReply(message), force }, { key: `reply:${message.id}` })
  if (posted.status !== 'applied') return
  const isOvertaken = at !== undefined && at < memory.since && memory.writes.length === 0
  // The agent replied and then resolved it or handed it back, and we heard of that first.
  if (isOvertaken && status !== memory.status) await follow(link, dialogId, memory)
  else if (status === 'resolved') {
    // It stays resolved, and opens for the agent if the client answers.
    if (at !== undefined && at > memory.seenAt) Object.assign(memory, { status, seenAt: at, since: at, writes: [] })
    memory.leftAlone = impliedStatus(posted.dialog)
  }
}

/** The echo of a draft's note says that it is shown, even if the answer to its POST was lost. */
async function takeEcho(link: ChatwootLink, message: Message): Promise<void> {
  const { plan_id: planId, has_text: hasText = false } = message.content_attributes?.dialog_planner ?? {}
  if (planId === undefined) return
  const chatId = String(message.conversation.id)
  await withMemory(link, chatId, (memory) => rememberDraft(memory, { planId, hasText, noteId: message.id }))
}

export async function receive(link: ChatwootLink, hook: Hook): Promise<void> {
  assertSigned(hook, link.config.webhook_secret, link.now())
  const event = readEvent(hook.bytes, link.config.account_id)
  if (!event) return
  if (event.event === 'conversation_status_changed')
    return withMemory(link, String(event.id), (memory) => takeStatusChange(link, memory, event))
  const chatId = String(event.conversation.id)
  switch (authorOf(event)) {
    case 'client':
      return withMemory(link, chatId, (memory) => takeClientMessage(link, memory, event))
    case 'staff':
      return withMemory(link, chatId, (memory) => takeStaffReply(link, memory, event))
    case 'agent_in_private':
      return takeCommand(link, event)
    case 'us':
      return takeEcho(link, event)
    case 'automatic':
      return
  }
}
