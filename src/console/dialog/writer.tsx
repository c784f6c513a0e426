import type { RefObject, VNode } from 'preact'
import { isSubmitChord, useShortcuts } from '../lib/keyboard.js'
import { Button, Segments } from '../ui/parts.js'
import { type Glossary, type Phrase, t } from '../words/language.js'
import { Act } from './act.js'
import { useSettled } from './attention.js'
import { hasWords, type Purpose } from './desk.js'
import {
  ANSWER_MYSELF,
  approveAsWritten,
  canDecide,
  intentOf,
  isSettledAndRead,
  reject,
  startEditing,
} from './intents.js'
import { useTemplates } from './templates.js'
import type { DialogControls } from './use-dialog.js'

const PURPOSES: Glossary = { reply: ['Reply', 'Ответ'], note: ['Note', 'Заметка'] }
const LABELS: Record<Purpose, [label: Phrase, placeholder: Phrase]> = {
  reply: [
    ['Your reply', 'Ваш ответ'],
    ['Write a reply, or / for a template', 'Ваш ответ или / для шаблона'],
  ],
  note: [
    ['Your note', 'Ваша заметка'],
    ['Only colleagues see a note', 'Заметку видят только коллеги'],
  ],
  feedback: [
    ['What is wrong with it?', 'Что не так?'],
    ['What is wrong? The bot reads this when it redrafts', 'Что не так? Бот учтёт это в новом черновике'],
  ],
}

interface Props {
  tenant: string
  controls: DialogControls
  box: RefObject<HTMLTextAreaElement | null>
  focusBox(): void
}

/** The dialog's one text box. Nothing that the service does unmounts it, locks it or changes what it is for. */
export function Writer({ tenant, controls, box, focusBox }: Props): VNode {
  const { desk, change, seen, setHeld, ask } = controls
  const { purpose, shown } = desk
  const intent = intentOf(controls)
  // A rejection puts the reply's button in its place, where a second press would send the words that were kept.
  const isButtonSettled = useSettled(String(purpose === 'feedback'))
  const isSteady = intent.isSteady && (purpose !== 'reply' || isButtonSettled)
  const isEditing = purpose === 'reply' && desk.editOf !== null && desk.editOf === shown?.plan_id

  function write(text: string): void {
    const isBegun = purpose === 'reply' && !hasWords(desk.reply)
    change({ [purpose]: text, ...(isBegun && { begunAt: seen.seq, ...(!isEditing && { editOf: null }) }) })
  }
  const templates = useTemplates(tenant, box, write)

  // The focus goes to the box first, so that the next words are not shortcuts.
  const inBox = (act: () => void) => (): void => {
    focusBox()
    act()
  }
  function submit(): void {
    if (intent.isOff) return
    if (isSteady) inBox(intent.run)()
    else setHeld(true)
  }
  function approve(): void {
    if (!shown || !canDecide(controls, shown.plan_id) || (shown.should_respond && shown.draft === null)) return
    if (isSettledAndRead(controls)) approveAsWritten(controls)
    else setHeld(true)
  }
  const isAboutBox = purpose !== 'reply' || isEditing || hasWords(desk.reply)
  useShortcuts({
    KeyE: inBox(() => startEditing(controls)),
    KeyR: inBox(() => change({ purpose: 'reply' })),
    submit: () => (isAboutBox || document.activeElement?.closest('.writer') ? submit() : approve()),
  })

  function stopEditing(): void {
    const onConfirm = (): void => change({ editOf: null, reply: '' })
    if (!hasWords(desk.reply) || desk.reply === shown?.draft) onConfirm()
    else
      ask({
        title: t('Discard your edit?', 'Удалить вашу правку?'),
        warnings: [
          shown?.draft
            ? t('The bot’s own text stays.', 'Останется текст бота.')
            : t('The draft stays, with no text.', 'Черновик останется без текста.'),
        ],
        confirm: t('Discard', 'Удалить'),
        onConfirm,
      })
  }

  const [label, placeholder] = LABELS[purpose]
  return (
    <div class="writer" data-purpose={isEditing ? 'edit' : purpose}>
      {templates.menu}
      <textarea
        key="box"
        ref={box}
        rows={1}
        dir="auto"
        aria-label={t(...label)}
        aria-controls={templates.activeId && 'templates'}
        aria-activedescendant={templates.activeId}
        placeholder={t(...(purpose === 'feedback' && !controls.canWrite ? label : placeholder))}
        value={desk[purpose]}
        onInput={(event) => {
          write(event.currentTarget.value)
          templates.onInput()
        }}
        onBlur={templates.close}
        onKeyDown={(event) => {
          if (templates.onKey(event) || !isSubmitChord(event)) return
          event.preventDefault()
          submit()
        }}
      />
      <div class="row">
        <Act
          controls={controls}
          look={shown && !hasWords(desk[purpose]) && purpose === 'reply' ? undefined : 'primary'}
          isOff={intent.isOff}
          isSteady={isSteady}
          onPress={submit}
        >
          {intent.label}
        </Act>
        {purpose === 'feedback' && (
          <>
            {controls.canWrite && (
              <Act controls={controls} isOff={intent.isOff} onPress={inBox(() => reject(controls, 'takeover'))}>
                {t(...ANSWER_MYSELF)}
              </Act>
            )}
            <Act controls={controls} isOff={intent.isOff} onPress={inBox(() => reject(controls, 'drop'))}>
              {t('Send nothing', 'Ничего не отправлять')}
            </Act>
            <Button look="quiet" onClick={inBox(() => change({ purpose: 'reply' }))}>
              {t('Cancel', 'Отмена')}
            </Button>
          </>
        )}
        {isEditing && (
          <Button look="quiet" onClick={inBox(stopEditing)}>
            {t('Discard the edit', 'Отменить правку')}
          </Button>
        )}
        <small class="chord">
          <kbd>Ctrl</kbd> <kbd>Enter</kbd>
        </small>
        {purpose !== 'feedback' && (
          <Segments
            label={t('Write', 'Написать')}
            options={PURPOSES}
            value={purpose}
            onChange={(chosen) => inBox(() => change({ purpose: chosen as Purpose }))()}
          />
        )}
      </div>
    </div>
  )
}
