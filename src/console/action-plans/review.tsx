import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { AuthoringView } from '../../contract/authoring.js'
import { call, problemOf } from '../api/http.js'
import type { Cell } from '../lib/cell.js'
import { useTask } from '../lib/use-load.js'
import { Button, Card, Failure, Notice } from '../ui/parts.js'
import { t } from '../words/language.js'
import { NoModel } from './labels.js'
import { planPath } from './requests.js'
import { TextBox } from './text-box.js'
import { useKept } from './use-kept.js'

const APPROVE = 'approve'

export interface Review {
  feedback: Cell<string>
  isBusy: boolean
  /** Of a review that is not known to have counted. */
  error: unknown
  send(version: number, message: string): Promise<void>
}

/** A review names its version, so a repeat does nothing. Whether one counted is read off the plan, not its answer. */
export function useReview(tenant: string, name: string, view: AuthoringView, reload: () => Promise<void>): Review {
  const feedback = useKept(tenant, name, 'feedback')
  const askedOf = useKept(tenant, name, 'feedback-for')
  const last = useRef({ version: 0, message: '' })
  const task = useTask()

  function hasCounted({ version, message }: typeof last.current): boolean {
    const reviewed = view.versions.find((each) => each.version === version)
    return message === APPROVE ? reviewed?.status === 'approved' : reviewed?.feedback === message
  }

  const isFeedbackIn = hasCounted({ version: Number(askedOf.value), message: feedback.value.trim() })
  useEffect(() => {
    if (isFeedbackIn) for (const kept of [feedback, askedOf]) kept.set('')
  }, [isFeedbackIn])

  function send(version: number, message: string): Promise<void> {
    return task.run(() => {
      last.current = { version, message }
      if (message !== APPROVE) askedOf.set(String(version))
      const body = { type: 'review', version, message }
      return call(planPath(tenant, name, 'events'), { method: 'POST', body }).finally(reload)
    })
  }

  return { feedback, isBusy: task.isBusy, error: hasCounted(last.current) ? null : task.error, send }
}

export function ReviewFailure({ error }: { error: unknown }): VNode {
  if (problemOf(error)?.status !== 409) return <Failure error={error} />
  return (
    <Notice tone="warn">
      {t(
        'Nothing was done: that version had already been reviewed or replaced.',
        'Ничего не изменилось: та версия уже рассмотрена или заменена.',
      )}
    </Notice>
  )
}

interface Props {
  tenant: string
  view: AuthoringView
  review: Review
  hasModel: boolean
  isOn: boolean
}

export function ReviewCard({ tenant, view: { status, version }, review, hasModel, isOn }: Props): VNode {
  const isOpen = status === 'awaiting_approval'
  const changes = review.feedback.value.trim()
  // To the service this word is an approval, whichever button sends it.
  const mayAsk = !review.isBusy && !['', APPROVE].includes(changes.toLowerCase())
  const ask = (): unknown => mayAsk && review.send(version, changes)
  const effect = isOn
    ? t(
        'The plan is on, so new dialogs take this version as soon as you approve it.',
        'План включён: как только вы одобрите эту версию, новые диалоги пойдут по ней.',
      )
    : t('Approving it does not switch it on.', 'Одобрение ещё не включает план.')
  const unchanged = t(
    'Changes make a new version. This one stays as it is.',
    'Правки попадут в новую версию. Эта останется как есть.',
  )
  return (
    <Card title={isOpen ? t('Review', 'Решение') : t('Change it', 'Изменить')} lead={isOpen ? effect : unchanged}>
      <TextBox label={t('What should change?', 'Что изменить?')} text={review.feedback} onSubmit={ask} />
      {!hasModel && changes !== '' && <NoModel tenant={tenant} />}
      <div class="row">
        {isOpen && (
          <Button look="primary" icon="check" disabled={review.isBusy} onClick={() => review.send(version, APPROVE)}>
            {t(`Approve version ${version}`, `Одобрить версию ${version}`)}
          </Button>
        )}
        <Button disabled={!mayAsk} onClick={ask}>
          {t('Ask for changes', 'Вернуть на доработку')}
        </Button>
      </div>
    </Card>
  )
}
