import type { Store } from './store.js'

export interface StoreOptions {
  databaseUrl?: string | undefined
  dataDir: string
}

/** Opens and migrates the store. Only the driver in use is loaded. */
export async function openStore({ databaseUrl, dataDir }: StoreOptions): Promise<Store> {
  if (databaseUrl) return (await import('./postgres.js')).openPostgres(databaseUrl)
  return (await import('./embedded.js')).openEmbedded(dataDir)
}
