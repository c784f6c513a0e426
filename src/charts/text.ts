// The words in the picture, and the room they need. No font is at hand, so widths are estimated for Helvetica and Arial.

export const FONT_PX = 12
export const TITLE_PX = 14
const LINE_PX = 14
const TITLE_LINE_PX = 19

export interface Line {
  kind: 'title' | 'description' | 'handled' | 'trigger' | 'timer' | 'plain'
  text: string
  /** Follows the text, small and grey: a guard, or what a title means. */
  aside?: string
}

function characterEms(character: string): number {
  if (/[ijl.,:;'[\] ftI]/.test(character)) return 0.29
  if (character === '→') return 1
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
  const widths = lines.map(
    ({ kind, text, aside }) =>
      // Bold letters are a tenth wider.
      widthPx(text, kind === 'title' ? TITLE_PX * 1.1 : FONT_PX) + (aside ? widthPx(` ${aside}`, FONT_PX) : 0),
  )
  return { width: Math.max(0, ...widths), height: lines.reduce((sum, line) => sum + lineHeightPx(line), 0) }
}

export function wrap(kind: Line['kind'], text: string, maxWidthPx: number): Line[] {
  const lines: Line[] = []
  for (const word of text.replaceAll('`', '').split(' ').filter(Boolean)) {
    const last = lines.at(-1)
    if (last && widthPx(`${last.text} ${word}`, FONT_PX) <= maxWidthPx) last.text += ` ${word}`
    else lines.push({ kind, text: word })
  }
  return lines
}

/** What happens and what follows get a line each, if they do not fit in one. */
export function wrapAtArrow(kind: Line['kind'], text: string, maxWidthPx: number): Line[] {
  const lines = wrap(kind, text, maxWidthPx)
  return lines.length === 1 ? lines : text.split(/ (?=→)/).flatMap((half) => wrap(kind, half, maxWidthPx))
}
