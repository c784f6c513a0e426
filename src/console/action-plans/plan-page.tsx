import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { AuthoringView } from '../../contract/authoring.js'
import { call } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { link } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import { Icon } from '../ui/icon.js'
import { Await, PageFrame } from '../ui/parts.js'
import { t } from '../words/language.js'
import { AuthoringCard, Interview, isModelAtWork } from './authoring-card.js'
import { DocumentForm } from './document-form.js'
import { planPath } from './requests.js'
import { ReviewCard, ReviewFailure, useReview } from './review.js'
import { SwitchCard } from './switch-card.js'
import { NO_DIALOG, type Setup, usageOf, useSetup } from './usage.js'
import { useKept } from './use-kept.js'
import { useMessage } from './use-message.js'
import { Versions } from './versions.js'

/** The change stream tells of dialogs only. */
const WATCH_MS = 1000

function describeStage(view: AuthoringView): string {
  const { status, version, authoring } = view
  if (authoring?.status === 'failed') return t('The model could not finish.', 'Модель не смогла закончить.')
  if (isModelAtWork(view)) return t('The model is at work.', 'Модель работает.')
  if (authoring?.question) return t('The model waits for your answer.', 'Модель ждёт вашего ответа.')
  if (status === 'drafting') return t(`Version ${version} is unfinished.`, `Версия ${version} не закончена.`)
  if (status === 'approved') return t(`Version ${version} is approved.`, `Версия ${version} одобрена.`)
  return t(
    `Read version ${version}, then approve it or ask for changes below.`,
    `Прочитайте версию ${version}, а затем внизу одобрите её или верните на доработку.`,
  )
}

interface Props {
  tenant: string
  name: string
  view: AuthoringView
  setup: Setup
  reload(): Promise<void>
}

function Plan({ tenant, name, view, setup, reload }: Props): VNode {
  const { authoring, approved_version: approved } = view
  const { hasModel } = setup
  const { isOn } = usageOf(setup.settings, name)
  const top = useRef<HTMLDivElement>(null)
  const message = useMessage(tenant, name, authoring?.interview)
  const document = useKept(tenant, name, 'document')
  const isUnfinished = view.status === 'drafting' || (authoring !== null && authoring.status !== 'done')

  /** What follows a decision is at the top of the page, and the button that made it is gone. */
  async function showOutcome(): Promise<void> {
    await reload()
    top.current?.focus({ preventScroll: true })
    top.current?.parentElement?.scrollIntoView()
  }
  const review = useReview(tenant, name, view, showOutcome)

  return (
    <div class="plan-body" ref={top} tabIndex={-1}>
      <ReviewFailure error={review.error} />
      {approved !== null && <SwitchCard tenant={tenant} name={name} version={approved} setup={setup} reload={reload} />}
      {isUnfinished && (
        <AuthoringCard tenant={tenant} name={name} view={view} hasModel={hasModel} message={message} reload={reload} />
      )}
      {view.versions.length > 0 && (
        <Versions tenant={tenant} name={name} view={view} isOn={isOn}>
          {!isUnfinished && <ReviewCard tenant={tenant} view={view} review={review} hasModel={hasModel} isOn={isOn} />}
        </Versions>
      )}
      {authoring && !isUnfinished && (
        <details class="card">
          <summary>{t('The conversation with the model', 'Разговор с моделью')}</summary>
          <Interview turns={authoring.interview} />
        </details>
      )}
      <details class="card">
        <summary>{t('Submit a document as a new version', 'Загрузить документ как новую версию')}</summary>
        <div class="plan-form">
          <DocumentForm tenant={tenant} text={document} name={() => name} onSubmitted={showOutcome} />
        </div>
      </details>
    </div>
  )
}

export function PlanPage({ tenant, name }: { tenant: string; name: string }): VNode {
  const plan = useLoad(() => call<AuthoringView>(planPath(tenant, name)), [])
  const setup = useSetup(tenant)
  const isWatched = plan.data !== undefined && isModelAtWork(plan.data)
  useLiveReload(plan.reload, NO_DIALOG)
  useEffect(() => {
    const timer = isWatched ? setInterval(plan.reload, WATCH_MS) : undefined
    return () => clearInterval(timer)
  }, [isWatched])
  const reload = async (): Promise<void> => void (await Promise.all([plan.reload(), setup.reload()]))

  return (
    <PageFrame
      title={name}
      lead={plan.data ? describeStage(plan.data) : ''}
      tools={
        <a class="button" href={link(tenant, 'action-plans')}>
          <Icon name="left" />
          {t('All plans', 'Все планы')}
        </a>
      }
    >
      <Await loaded={plan}>
        {(view) => (
          // One outage is one notice.
          <Await loaded={plan.error ? { ...setup, error: null } : setup}>
            {(known) => <Plan tenant={tenant} name={name} view={view} setup={known} reload={reload} />}
          </Await>
        )}
      </Await>
    </PageFrame>
  )
}
