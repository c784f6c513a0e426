export interface Target {
  name: string
  measured: string
  /** Null when this run did not measure it. */
  isMet: boolean | null
}

export function figure(value: number): string {
  if (!Number.isFinite(value)) return '-'
  const digits = Number.isInteger(value) || value >= 100 ? 0 : value >= 10 ? 1 : 2
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })
}

export function target(name: string, value: number, unit: string, holds: (value: number) => boolean): Target {
  if (Number.isNaN(value)) return { name, measured: '-', isMet: null }
  return { name, measured: `${figure(value)}${unit}`, isMet: holds(value) }
}

/** As Markdown, so that it can go straight into the docs. */
export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const cells = [head, ...rows].map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)))
  const widths = head.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)))
  const isNumeric = (column: number): boolean => typeof rows[0]?.[column] === 'number'
  const line = (row: string[]): string =>
    `| ${widths.map((width, at) => (row[at] ?? '')[isNumeric(at) ? 'padStart' : 'padEnd'](width)).join(' | ')} |`
  const rule = widths.map((width) => '-'.repeat(width))
  console.log(`\n${title}\n\n${[head, rule, ...cells.slice(1)].map(line).join('\n')}`)
}

export function printTargets(targets: Target[]): void {
  const verdict = (isMet: boolean | null): string => (isMet === null ? 'not measured' : isMet ? 'met' : 'NOT MET')
  const rows = targets.map(({ name, measured, isMet }) => [name, measured, verdict(isMet)])
  printTable('Targets', ['Target', 'Measured', 'Result'], rows)
}

export const failures: string[] = []

/** Something was refused, lost or out of order. The run goes on, and its exit code is 1. */
export function fail(message: string): void {
  console.error(`FAILED: ${message}`)
  failures.push(message)
}
