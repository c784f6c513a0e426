import type { VNode } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { lines } from 'stream-chain/utils/lines.js'
import type { ProblemDocument, ReplayReport } from '../../contract/answers.js'
import { parseJson } from '../../contract/json.js'
import { ApiError, problemOf, readChunks, request, tenantPath, unreachable } from '../api/http.js'
import { Button, Failure, Segments } from '../ui/parts.js'
import { PERIODS } from '../ui/periods.js'
import { daysAgo, formatCount } from '../words/format.js'
import { t } from '../words/language.js'
import { Report } from './report.js'

interface Line {
  progress?: Pick<ReplayReport, 'dialogs' | 'inputs' | 'changed'>
  report?: ReplayReport
  problem?: ProblemDocument
}

interface Props {
  tenant: string
  settings: unknown
  title?: string
  saveLabel?: string
  onClose(): void
  /** The settings themselves are wrong, which the form shows. */
  onRefused(error: unknown): void
  onSave: (() => void) | null
}

async function replay(tenant: string, body: object, signal: AbortSignal, onLine: (line: Line) => void): Promise<void> {
  const headers = { accept: 'application/x-ndjson' }
  const response = await request(tenantPath(tenant, 'replay'), { method: 'POST', body, headers, signal })
  let last: Line = {}
  const linesEndedBy = lines()
  await readChunks(response, (chunk) => {
    for (const text of linesEndedBy(chunk)) {
      last = parseJson(text) as Line
      onLine(last)
    }
  })
  if (!last.report) throw last.problem ? new ApiError(last.problem) : unreachable()
}

function Progress({ progress }: Line): VNode {
  const [dialogs, changed] = [progress?.dialogs ?? 0, progress?.changed ?? 0].map(formatCount)
  return (
    <div class="empty" role="status">
      <progress aria-label={t('Replaying', 'Идёт проверка')} />
      <p>
        {t(
          `Dialogs replayed: ${dialogs}. Plans changed: ${changed}.`,
          `Проверено диалогов: ${dialogs}. Изменилось планов: ${changed}.`,
        )}
      </p>
    </div>
  )
}

export function Preview({ tenant, settings, onClose, onRefused, onSave, ...words }: Props): VNode {
  const frame = useRef<HTMLDialogElement>(null)
  const [days, setDays] = useState('7')
  const [attempt, setAttempt] = useState(0)
  const [state, setState] = useState<Line & { error?: unknown }>({})
  useLayoutEffect(() => frame.current?.showModal(), [])
  useEffect(() => {
    const stop = new AbortController()
    setState({})
    replay(tenant, { settings, baseline: 'saved', since: daysAgo(Number(days)) }, stop.signal, setState).catch(
      (error: unknown) => {
        if (stop.signal.aborted) return
        if (problemOf(error)?.status === 422) onRefused(error)
        else setState({ error })
      },
    )
    return () => stop.abort()
  }, [days, attempt])

  const title = words.title ?? t('Preview on past dialogs', 'Проверка на прошлых диалогах')
  return (
    <dialog ref={frame} class="modal" aria-label={title} onClose={onClose}>
      <header class="page-head">
        <div>
          <h2>{title}</h2>
          <p class="muted">
            {t(
              'What your edit changes, against the saved settings. Nothing is saved or sent.',
              'Что изменит правка по сравнению с сохранёнными настройками. Ничего не сохраняется и не отправляется.',
            )}
          </p>
        </div>
        <Segments label={t('Period', 'Период')} options={PERIODS} value={days} onChange={setDays} />
      </header>
      <div class="modal-body">
        <Failure error={state.error} retry={() => setAttempt(attempt + 1)} />
        {state.report ? <Report tenant={tenant} report={state.report} /> : !state.error && <Progress {...state} />}
      </div>
      <footer class="row">
        <Button onClick={onClose}>{t('Back', 'Назад')}</Button>
        {onSave && (
          <Button look="primary" disabled={!state.report} onClick={onSave}>
            {words.saveLabel ?? t('Save these settings', 'Сохранить настройки')}
          </Button>
        )}
      </footer>
    </dialog>
  )
}
