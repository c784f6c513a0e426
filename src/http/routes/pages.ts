// The console and the API reference: static files that `vite build` puts in dist/console.
import { readFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { notFound, Problem } from '../../contract/problem.js'
import { packageFile } from '../../package-files.js'
import { type Call, type Route, route } from '../route.js'

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')
const OWN_MEDIA = `${POLICY}; img-src 'self' data:`
/** A client's picture or sound may be on any host. The console loads one only when an operator asks. */
const CLIENTS_MEDIA = `${OWN_MEDIA} http: https:; media-src blob: http: https:`
const SECURITY_HEADERS = {
  'content-security-policy': OWN_MEDIA,
  'x-frame-options': 'DENY',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
}
const ASSET_TYPES = new Map([
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
])
/** No separator and no leading dot, so a name cannot leave the folder. */
const ASSET_NAME = /^[\w-][\w.-]{0,200}$/

/** An asset's name holds the hash of its content. Only files that exist get in, which bounds the map. */
const assets = new Map<string, { plain: Buffer; gzipped: Buffer }>()

async function readBuilt(path: string, ifMissing: Problem): Promise<Buffer> {
  try {
    return await readFile(packageFile('dist/console', path))
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ENOENT' ? ifMissing : error
  }
}

function send(body: Buffer, headers: Record<string, string>): Response {
  return new Response(body, { headers: { ...SECURITY_HEADERS, ...headers } })
}

async function servePage(file: string, policy = OWN_MEDIA): Promise<Response> {
  const html = await readBuilt(file, new Problem(404, 'not_found', 'The console is not built. Run: npm run build'))
  return send(html, {
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-cache',
    'content-security-policy': policy,
  })
}

async function serveAsset({ hono, header }: Call): Promise<Response> {
  const name = hono.req.param('file') ?? ''
  const type = ASSET_TYPES.get(extname(name))
  if (!type || !ASSET_NAME.test(name)) throw notFound('file')
  let asset = assets.get(name)
  if (!asset) {
    const plain = await readBuilt(`assets/${name}`, notFound('file'))
    asset = { plain, gzipped: await promisify(gzip)(plain) }
    assets.set(name, asset)
  }
  const headers = {
    'content-type': type,
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'accept-encoding',
  }
  const takesGzip = /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/i.test(header('accept-encoding') ?? '')
  return takesGzip ? send(asset.gzipped, { ...headers, 'content-encoding': 'gzip' }) : send(asset.plain, headers)
}

export const pageRoutes: Route[] = [
  route({ method: 'GET', path: '/', access: 'public', handle: () => servePage('index.html', CLIENTS_MEDIA) }),
  route({ method: 'GET', path: '/docs', access: 'public', handle: () => servePage('docs.html') }),
  route({ method: 'GET', path: '/assets/:file', access: 'public', isSlow: true, handle: serveAsset }),
]
