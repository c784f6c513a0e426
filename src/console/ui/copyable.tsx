import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { t } from '../words/language.js'
import { Button } from './parts.js'

/** A line to paste elsewhere. A page that is served over plain HTTP has no clipboard, so there it is selected. */
export function Copyable({ label, text }: { label: string; text: string }): VNode {
  const line = useRef<HTMLOutputElement>(null)
  const [last, setLast] = useState<{ text: string; isCopied: boolean } | null>(null)
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setLast({ text, isCopied: true })
    } catch {
      getSelection()?.selectAllChildren(line.current as Node)
      setLast({ text, isCopied: false })
    }
  }
  return (
    <div class="copyable">
      <output ref={line} class="mono" aria-label={label} aria-live="off">
        {text}
      </output>
      <Button icon="copy" onClick={copy}>
        {t('Copy', 'Копировать')}
      </Button>
      <small role="status">
        {last?.text === text &&
          (last.isCopied
            ? t('Copied', 'Скопировано')
            : t(
                'The browser blocked the clipboard. The text is selected: copy it yourself.',
                'Браузер не дал доступ к буферу обмена. Текст выделен: скопируйте его сами.',
              ))}
      </small>
    </div>
  )
}
