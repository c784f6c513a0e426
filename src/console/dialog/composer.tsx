import type { RefObject, VNode } from 'preact'
import type { HistoryEntry } from '../../contract/answers.js'
import { stringifyJson } from '../../contract/json.js'
import { UnsentNote } from '../health/unsent-note.js'
import { Button, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { DraftCard } from './draft-card.js'
import { JUST_CHANGED, Trouble } from './outcomes.js'
import type { DialogControls } from './use-dialog.js'
import { describeEntry } from './wording.js'
import { Writer } from './writer.js'

function endsDraft({ state_before: before, state_after: after }: HistoryEntry): boolean {
  const hasDraft = (state: unknown): boolean => stringifyJson(state).includes('"operator_approval"')
  return hasDraft(before) && !hasDraft(after)
}

function LostDraft({ controls: { desk, change, loaded, view } }: { controls: DialogControls }): VNode {
  const ending = loaded.data?.entries.findLast(endsDraft)
  const isBurst = ending?.rules.includes('route.burst')
  const successor = view?.scheduled.some(({ kind }) => kind === 'burst')
    ? t('The draft is withdrawn until they finish. ', 'Черновик снят, пока клиент не допишет. ')
    : desk.shown && t('This is a new draft. ', 'Это новый черновик. ')
  return (
    <Notice tone={isBurst ? 'info' : 'warn'}>
      <p>
        <strong>
          {isBurst
            ? t('The client wrote again.', 'Клиент написал ещё.')
            : t('The draft is gone.', 'Черновика больше нет.')}
        </strong>{' '}
        {isBurst ? successor : ending && `${describeEntry(ending)}. `}
        {desk[desk.purpose] !== '' && t('Your text is kept.', 'Ваш текст сохранён.')}
      </p>
      <Button look="quiet" icon="cross" label={t('Dismiss', 'Скрыть')} onClick={() => change({ isDraftLost: false })} />
    </Notice>
  )
}

interface Props {
  tenant: string
  controls: DialogControls
  box: RefObject<HTMLTextAreaElement | null>
}

/** All that comes and goes is above the box, which is at the foot of the pane and so never moves. */
export function Composer({ tenant, controls, box }: Props): VNode {
  const { desk, view, sends, wasHeld, setHeld } = controls
  const focusBox = (): void => box.current?.focus()
  return (
    <div class="composer">
      <div class="notices">
        {view && <UnsentNote tenant={tenant} dialogId={view.dialog_id} />}
        {desk.isDraftLost && <LostDraft controls={controls} />}
        {sends
          .filter(
            ({ state, tries }) => state === 'refused' || state === 'unknown' || (state === 'sending' && tries > 1),
          )
          .map((send) => (
            <Trouble key={send.key} send={send} onTakenBack={focusBox} />
          ))}
        {wasHeld && (
          <Notice tone="warn">
            <p>{t(...JUST_CHANGED)}</p>
            <Button look="quiet" icon="cross" label={t('Dismiss', 'Скрыть')} onClick={() => setHeld(false)} />
          </Notice>
        )}
      </div>
      {view && desk.shown && (
        <DraftCard key={desk.shown.plan_id} shown={desk.shown} controls={controls} focusBox={focusBox} />
      )}
      <Writer key="writer" tenant={tenant} controls={controls} box={box} focusBox={focusBox} />
    </div>
  )
}
