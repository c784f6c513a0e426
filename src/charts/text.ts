// The words in the picture, and the room they need. No font is at hand, so widths are estimated for Helvetica and Arial.
import type { OutlineState, Trigger } from './outline.js'

export const FONT_PX = 12
export const TITLE_PX = 15
export const LINE_PX = 15
export const TITLE_LINE_PX = 22

export interface Line {
  kind: 'title' | 'description' | 'handled' | 'trigger'
  text: string
  guard?: string
}

function characterEms(character: string): number {
  if (/[ijl.,:;'[\] ftI]/.test(character)) return 0.29
  if (/[mwMW]/.test(character)) return 0.85
  if (/[A-Z]/.test(character)) return 0.7
  return character === 'r' ? 0.35 : 0.56
}

function widthPx(text: string, fontPx: number): number {
  return Math.ceil([...text].reduce((sum, character) => sum + characterEms(character), 0) * fontPx)
}

export function lineHeightPx({ kind }: Line): number {
  return kind === 'title' ? TITLE_LINE_PX : LINE_PX
}

export function measure(lines: Line[]): { width: number; height: number } {
  const widths = lines.map(({ kind, text, guard }) =>
    // Bold letters are a tenth wider.
    widthPx(guard ? `${text} ${guard}` : text, kind === 'title' ? TITLE_PX * 1.1 : FONT_PX),
  )
  return { width: Math.max(0, ...widths), height: lines.reduce((sum, line) => sum + lineHeightPx(line), 0) }
}

function wrap(kind: Line['kind'], text: string, maxWidthPx: number): Line[] {
  const lines: Line[] = []
  for (const word of text.split(' ').filter(Boolean)) {
    const last = lines.at(-1)
    if (last && widthPx(`${last.text} ${word}`, FONT_PX) <= maxWidthPx) last.text += ` ${word}`
    else lines.push({ kind, text: word })
  }
  return lines
}

/** A long guard goes under its event, since wide labels push the states apart. */
export function triggerLines(triggers: Trigger[], maxWidthPx: number): Line[] {
  return triggers.flatMap(({ event, guard }): Line[] => {
    const line: Line = { kind: 'trigger', text: event, ...(guard && { guard: `[${guard}]` }) }
    if (!guard || !event || measure([line]).width <= maxWidthPx) return [line]
    return [
      { kind: 'trigger', text: event },
      { ...line, text: '\u00a0' },
    ]
  })
}

export function headingLines(state: OutlineState, maxWidthPx: number): Line[] {
  const restarts = state.restarts.map(({ event, guard }) => (guard ? `${event} [${guard}]` : event))
  const list = (label: string, items: string[]): Line[] =>
    items.length === 0 ? [] : wrap('handled', `${label} ${items.join(', ')}`, maxWidthPx)
  return [
    { kind: 'title', text: state.name },
    ...wrap('description', state.description.replaceAll('`', ''), maxWidthPx),
    ...list('Handles:', state.stays),
    ...list('Restarts:', restarts),
  ]
}
