import { randomUUID } from 'node:crypto'
import { expect } from 'vitest'
import { example } from '../action-plans/documents.js'
import { startModel } from '../connections/stand-ins/model.js'
import { ok } from '../support/service.js'

export const SECTIONS = ['PatternSelection', 'WorkflowStrategy', 'ModuleAgents', 'TechnicalBlueprint']
export const ask = (question) => ({ question, requirements: null })
export const section = (name, document = example()) => JSON.stringify({ [name]: document[name] })
export const nameOf = (body) => body.response_format.json_schema.name

/** It asks nothing and writes the example, unless `on(name, ...answers)` has put other answers first. */
export async function startAuthor() {
  const model = await startModel()
  const queues = {}
  const answer = (body) => {
    model.next(answer)
    const name = nameOf(body)
    const usual = name === 'Interview' ? { question: null, requirements: 'A repair desk' } : section(name)
    const given = queues[name]?.shift() ?? usual
    return typeof given === 'function' ? given(body) : given
  }
  model.next(answer)
  return Object.assign(model, {
    on(name, ...answers) {
      queues[name] = answers
    },
    /** Keeps the next call for `name` waiting, until the function that this returns is called. */
    hold(name, given = section(name), calls = 1) {
      let release
      const answer = new Promise((resolve) => {
        release = () => resolve(given)
      })
      model.on(name, ...Array(calls).fill(() => answer))
      return release
    },
    asked: () => model.calls.map(({ body }) => nameOf(body)),
    messagesFor: (name) => model.calls.filter(({ body }) => nameOf(body) === name).map(({ body }) => body.messages),
    /** What the latest call for this section was given to work from. */
    briefFor: (name) => JSON.parse(model.messagesFor(name).at(-1)[1].content),
  })
}

/** A client of one plan, in a tenant of its own unless one is given. */
export function planOn(call, { tenant = randomUUID(), name = 'desk' } = {}) {
  const tenantPath = `/v1/tenants/${tenant}`
  const path = `${tenantPath}/action-plans/${name}`
  const plan = {
    tenant,
    tenantPath,
    path,
    connect: ({ config }) => ok(call('PUT', `${tenantPath}/connections/writer`, config)),
    post: (message, message_id) => call('POST', `${path}/author`, { message, message_id }),
    async say(message, id) {
      const { status, text, body } = await plan.post(message, id)
      expect(status, text).toBe(202)
      return body
    },
    read: (suffix = '') => ok(call('GET', path + suffix)),
    put: (document = example()) => ok(call('PUT', path, document)),
    send: (event) => ok(call('POST', `${path}/events`, event)),
    review: (version, message) => plan.send({ type: 'review', version, message }),
  }
  return plan
}
