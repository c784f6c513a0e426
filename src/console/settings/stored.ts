import { readJson, request, tenantPath } from '../api/http.js'

export interface Stored<Document = unknown> {
  etag: string
  document: Document
}

export async function readSettings<Document>(tenant: string): Promise<Stored<Document>> {
  const response = await request(tenantPath(tenant, 'settings'))
  // A proxy that compresses answers marks their tags as weak.
  return { etag: response.headers.get('etag')?.replace(/^W\//, '') ?? '', document: await readJson<Document>(response) }
}

/** Fails with a 412 if someone has saved since `etag` was read. */
export async function saveSettings(tenant: string, { etag, document }: Stored): Promise<void> {
  await request(tenantPath(tenant, 'settings'), { method: 'PUT', body: document, headers: { 'if-match': etag } })
}
