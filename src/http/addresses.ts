import { networkInterfaces } from 'node:os'
import { isLoopback } from './access.js'

const EVERY_ADDRESS = ['0.0.0.0', '::']

/** Where other devices on this machine's networks can reach a server that listens on `host`. */
export function networkAddresses(host: string, port: number, interfaces = networkInterfaces()): string[] {
  if (isLoopback(host)) return []
  const hosts = EVERY_ADDRESS.includes(host)
    ? Object.values(interfaces)
        .flatMap((addresses) => addresses ?? [])
        .filter(({ family, internal }) => family === 'IPv4' && !internal)
        .map(({ address }) => address)
    : [host.includes(':') ? `[${host}]` : host]
  return hosts.map((each) => `http://${each}:${port}`)
}
