import { Cell } from './cell.js'

/** `#/<tenant>/<page>/<item>` */
export interface Place {
  tenant: string | undefined
  page: string
  item: string | undefined
}

export function readPlace(hash = location.hash): Place {
  try {
    const [tenant, page, item] = hash.split('/').slice(1).map(decodeURIComponent)
    return { tenant: tenant || undefined, page: page || 'inbox', item: item || undefined }
  } catch {
    return { tenant: undefined, page: 'inbox', item: undefined }
  }
}

export const place = new Cell(readPlace())
addEventListener('hashchange', () => place.set(readPlace()))

export function link(tenant: string, page: string, item?: string): string {
  return `#/${[tenant, page, ...(item === undefined ? [] : [item])].map(encodeURIComponent).join('/')}`
}
