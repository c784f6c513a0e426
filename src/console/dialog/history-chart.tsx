import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DialogView, HistoryEntry } from '../../contract/answers.js'
import { Badge, Button } from '../ui/parts.js'
import { innermostPaths, Statechart } from '../ui/statechart.js'
import { formatTime } from '../words/format.js'
import { t } from '../words/language.js'
import { describeReason } from '../words/reasons.js'
import { describeEntry } from './wording.js'

interface Props {
  view: DialogView
  entries: HistoryEntry[]
  showEarlier: (() => void) | null
}

export function HistoryChart({ view, entries, showEarlier }: Props): VNode {
  /** Null follows the dialog as it goes on. */
  const [seq, setSeq] = useState<number | null>(null)
  const last = entries.length - 1
  const index =
    seq === null
      ? last
      : Math.max(
          0,
          entries.findIndex((entry) => entry.seq === seq),
        )
  const entry = entries[index]
  const state = seq === null ? view.state : entry?.state_after
  const goTo = (next: number): void => setSeq(next >= last ? null : (entries[next]?.seq ?? null))
  return (
    <div class="history-chart">
      {entry && (
        <div class="card stepper">
          <div class="row">
            <Button
              icon="left"
              label={t('Previous step', 'Предыдущий шаг')}
              disabled={index === 0}
              onClick={() => goTo(index - 1)}
            />
            <input
              type="range"
              aria-label={t('Step', 'Шаг')}
              min={0}
              max={last}
              value={index}
              onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
            />
            <Button
              icon="right"
              label={t('Next step', 'Следующий шаг')}
              disabled={index === last}
              onClick={() => goTo(index + 1)}
            />
            {index === 0 && showEarlier && (
              <Button onClick={showEarlier}>{t('Show earlier', 'Показать ранние')}</Button>
            )}
          </div>
          <p aria-live="polite">
            <strong>{describeEntry(entry)}</strong>{' '}
            <span class="muted">
              {t(`Step ${entry.seq} of ${view.version}`, `Шаг ${entry.seq} из ${view.version}`)} ·{' '}
              {formatTime(entry.at)}
              {entry.plan && ` · ${describeReason(entry.plan)}`}
            </span>
          </p>
          <p class="row">
            {innermostPaths(state).map((path) => (
              <Badge key={path} tone={path.endsWith('.idle') ? 'none' : 'info'}>
                {path.replace(/^open\./, '')}
              </Badge>
            ))}
          </p>
        </div>
      )}
      <Statechart name="dialog" state={state} />
    </div>
  )
}
