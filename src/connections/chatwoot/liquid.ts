// Chatwoot renders outgoing text as Liquid, so a client could have the bot repeat {{agent.email}}.

/** A brace that opens markup, also with the `{% raw %}` that Chatwoot puts before a backtick. */
const OPENS_MARKUP = /\{(?=[{%`])/g

/**
 * A template that renders to the text. Not `{% raw %}`, which the text could end, and which cannot hold Chatwoot's own
 * around code spans. With no backtick left, Chatwoot adds none.
 */
export function asLiteral(text: string): string {
  const escaped = text.replace(OPENS_MARKUP, "{{'{'}}")
  return escaped === text ? text : escaped.replaceAll('`', "{{'%60'|url_decode}}")
}
