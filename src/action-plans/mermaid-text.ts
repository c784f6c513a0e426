// Users' text in a Mermaid statement.

/** Mermaid shows a label on one line, so each run of white space or control characters is one space. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\uFFFD')
    .trim()
}

/** Writes every character that could be syntax or markup as an entity code, such as `#59;`. */
export function escapeText(text: string): string {
  const escaped = oneLine(text).replace(/&(?! )|[^\p{L}\p{M}\p{N} &_.,'()!?/-]/gu, (char) => `#${char.codePointAt(0)};`)
  return escaped || '#32;'
}

export function unescapeText(text: string): string {
  return text.replace(/#(\d{1,7});/g, (entity, code: string) =>
    Number(code) <= 0x10ffff ? String.fromCodePoint(Number(code)) : entity,
  )
}
