import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { problemOf } from '../api/http.js'
import type { Cell } from '../lib/cell.js'
import { useTask } from '../lib/use-load.js'
import { Button, Failure } from '../ui/parts.js'
import { t } from '../words/language.js'
import { Findings } from './labels.js'
import { submitDocument } from './requests.js'
import { TextBox } from './text-box.js'

/** The service's limit. A larger file would only hang the box. */
const MAX_FILE_BYTES = 2 ** 20

/** Windows tools save UTF-16 with a mark. Anything else must be UTF-8, or names would be garbled unnoticed. */
async function readFile(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw new Error(t(`${file.name} is over 1 MiB.`, `Файл ${file.name} больше 1 МиБ.`))
  const bytes = new Uint8Array(await file.arrayBuffer())
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8'
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    throw new Error(t(`${file.name} is not text in UTF-8.`, `Файл ${file.name} — не текст в кодировке UTF-8.`))
  }
}

interface Props {
  tenant: string
  text: Cell<string>
  /** Asked as the document is sent. */
  name(): string
  onSubmitted(name: string): unknown
}

export function DocumentForm({ tenant, text, name, onSubmitted }: Props): VNode {
  const picker = useRef<HTMLInputElement>(null)
  const task = useTask()
  const errors = problemOf(task.error)?.errors
  const isBlank = text.value.trim() === ''

  async function submit(): Promise<void> {
    const [to, sent] = [name(), text.value]
    await submitDocument(tenant, to, sent)
    if (text.value === sent) text.set('')
    await onSubmitted(to)
  }

  function take(input: HTMLInputElement): void {
    const file = input.files?.[0]
    // The same file may be chosen again, once it is mended.
    input.value = ''
    if (file) void task.run(async () => text.set(await readFile(file)))
  }

  return (
    <>
      <TextBox
        isCode
        label={t('Document (YAML or JSON)', 'Документ (YAML или JSON)')}
        text={text}
        onSubmit={() => isBlank || task.run(submit)}
      />
      {errors ? <Findings tone="bad" findings={errors} /> : <Failure error={task.error} />}
      <div class="row">
        <Button look="primary" disabled={task.isBusy || isBlank} onClick={() => task.run(submit)}>
          {t('Submit for approval', 'Отправить на одобрение')}
        </Button>
        <Button onClick={() => picker.current?.click()}>{t('Choose a file', 'Выбрать файл')}</Button>
        <input ref={picker} type="file" hidden onChange={(event) => take(event.currentTarget)} />
      </div>
    </>
  )
}
