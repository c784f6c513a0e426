import { cut } from '../../../machines/vocabulary.js'

const BREAKS = [/\n\n(?!\n)/g, /\n/g, /[.!?…]\s|[。！？]/g, /\s/g]
const graphemes = new Intl.Segmenter()

/** The best break in the later half: between paragraphs, lines, sentences or words, or at worst characters. */
function breakIn(text: string, maxLength: number): number {
  const head = text.slice(0, maxLength + 1)
  for (const pattern of BREAKS) {
    const ends = [...head.matchAll(pattern)].map((match) => match.index + match[0].trimEnd().length)
    const last = ends.findLast((end) => end <= maxLength) ?? 0
    if (last > maxLength / 2) return last
  }
  return graphemes.segment(text.slice(0, maxLength + 2)).containing(maxLength)?.index || cut(text, maxLength).length
}

/** Parts of at most `maxLength` UTF-16 units, none of them blank. The same text always gives the same parts. */
export function splitText(text: string, maxLength: number): string[] {
  const parts: string[] = []
  let rest = text.trim()
  while (rest.length > maxLength) {
    const at = breakIn(rest, maxLength)
    parts.push(rest.slice(0, at).trimEnd())
    rest = rest.slice(at).trimStart()
  }
  return rest === '' ? parts : [...parts, rest]
}
