import { afterAll, expect, test } from 'vitest'
import { ok, openTestService, startExecutor } from '../support/service.js'

const service = await openTestService()
const standIn = await startExecutor()
afterAll(() => Promise.all([service.close(), standIn.close()]))

test('every request with a body has examples, and they run from the top of the page down', async () => {
  const { paths } = await ok(service.call('GET', '/openapi.json'))
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  )
  // What needs no key takes a proof that no example could hold: a provider's signature, or a sign-in code.
  const posted = operations.filter(({ requestBody, security }) => requestBody && !security)
  const refused = []
  for (const { path, method, parameters, requestBody } of posted) {
    const url = path.replace(/\{(\w+)\}/g, (_, name) => parameters.find((each) => each.name === name).example)
    const examples = Object.entries(requestBody.content['application/json'].examples ?? {})
    if (examples.length === 0) refused.push(`${method} ${path} has no example`)
    for (const [title, { value }] of examples) {
      const body = JSON.stringify(value).replace(/http:\/\/[^/"]+/g, new URL(standIn.url).origin)
      const answer = await service.call(method, url, body)
      if (answer.status >= 300 || answer.body?.valid === false)
        refused.push(`${method} ${path}, ${title}: ${answer.text}`)
    }
  }
  expect(refused).toEqual([])
  expect(posted.length).toBeGreaterThan(10)
  expect(await ok(service.call('GET', '/v1/tenants/example/action-plans/front-desk'))).toMatchObject({
    approved_version: 1,
  })
})
