import { fingerprint } from '../../../machines/action-list.js'
import type { Settings } from '../../contract/settings.js'
import { againIfOvertaken, isUnanswered, problemOf, readJson, request, tenantPath, unreachable } from '../api/http.js'

export interface Stored<Document = unknown> {
  etag: string
  document: Document
}

/** By tenant: saves that got no answer, and so may have been made. */
const unanswered = new Map<string, Stored[]>()

async function storedIn<Document>(response: Response): Promise<Stored<Document>> {
  return { etag: response.headers.get('etag') ?? '', document: await readJson<Document>(response) }
}

export async function readSettings<Document>(tenant: string): Promise<Stored<Document>> {
  return storedIn(await request(tenantPath(tenant, 'settings')))
}

async function put(tenant: string, { etag, document }: Stored): Promise<Stored> {
  const options = { method: 'PUT', body: document, headers: { 'if-match': etag } } as const
  return storedIn(await request(tenantPath(tenant, 'settings'), options))
}

/** The service fills in and tidies what it is sent, so only its own schema can tell. That is large, and seldom needed. */
async function isOneOf(present: Stored, sent: Stored[]): Promise<boolean> {
  const { settingsSchema } = await import('../../contract/settings.js').catch(() => Promise.reject(unreachable()))
  const wanted = fingerprint(present.document)
  return sent.some(({ document }) => fingerprint(settingsSchema.safeParse(document).data) === wanted)
}

/** Answers with what is stored now. Fails with a 412 only if someone else has saved since `etag` was read. */
export async function saveSettings(tenant: string, edited: Stored): Promise<Stored> {
  const own = [...(unanswered.get(tenant) ?? []).filter(({ etag }) => etag === edited.etag), edited]
  try {
    const saved = await put(tenant, edited).catch(async (error: unknown) => {
      if (problemOf(error)?.status !== 412) throw error
      const present = await readSettings(tenant)
      if (!(await isOneOf(present, own))) throw error
      return put(tenant, { ...edited, etag: present.etag })
    })
    unanswered.delete(tenant)
    return saved
  } catch (error) {
    if (isUnanswered(error)) unanswered.set(tenant, own)
    throw error
  }
}

/** Changes the settings as they are now, and again if someone saves in between, so that no other save is undone. */
export function changeSettings(tenant: string, change: (present: Settings) => unknown): Promise<void> {
  return againIfOvertaken(async () => {
    const { etag, document } = await readSettings<Settings>(tenant)
    await saveSettings(tenant, { etag, document: change(document) })
  })
}
