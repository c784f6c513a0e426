// The visitor's side of the chat.
export const CHAT_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Write to the repair shop</title>
<style>
  :root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
  body { max-width: 34rem; margin: 0 auto; padding: 1rem }
  h1 { font-size: 1.25rem }
  #chat { display: flex; flex-direction: column; gap: .5rem; margin: 1.5rem 0 }
  #chat p { margin: 0; padding: .5rem .75rem; max-width: 80%; border-radius: .75rem; white-space: pre-wrap; overflow-wrap: anywhere }
  .client { align-self: end; background: #2456c4; color: #fff }
  .shop { align-self: start; background: #8883 }
  form { display: flex; gap: .5rem }
  input { flex: 1; min-width: 0 }
  input, button { font: inherit; padding: .5rem .75rem }
</style>
<h1>Write to the repair shop</h1>
<p>This page stands in for Telegram, and the model is a script that quotes the shop's knowledge. Replies take a few seconds.</p>
<ul>
  <li><q>Do you fix tablets?</q> is answered by the bot.
  <li><q>How much is a screen?</q> waits until you approve the price in the console.
  <li><q>Can I talk to a person?</q> is left for you to answer there.
</ul>
<div id="chat" role="log"></div>
<form><input aria-label="Your message" maxlength="4096" autocomplete="off" autofocus><button>Send</button></form>
<p role="alert"></p>
<script type="module">
  const [chat, form, input, alert] = ['#chat', 'form', 'input', '[role=alert]'].map((part) => document.querySelector(part))

  async function call(request) {
    const response = await fetch('/messages', request).catch(() => null)
    alert.textContent = response?.ok ? '' : ((await response?.text()) ?? 'The demo has stopped.')
    return response?.ok ? response : null
  }

  async function refresh() {
    const lines = (await (await call())?.json()) ?? []
    for (const { from, text } of lines.slice(chat.children.length)) {
      chat.append(Object.assign(document.createElement('p'), { className: from, textContent: text }))
      form.scrollIntoView({ block: 'nearest' })
    }
  }

  form.addEventListener('submit', async (event) => {
    event.preventDefault()
    const body = input.value.trim()
    if (!body) return
    input.value = ''
    if (await call({ method: 'POST', body })) await refresh()
    else input.value ||= body
  })
  setInterval(refresh, 1000)
  refresh()
</script>
</html>
`
