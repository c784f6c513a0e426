import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import { reloadHealth, useHealth } from '../health/use-health.js'
import { link } from '../lib/route.js'
import { type Loaded, useLoad, useRepeated } from '../lib/use-load.js'
import { People, useKeys } from '../people/people-page.js'
import type { PageProps } from '../shell/session.js'
import { Icon } from '../ui/icon.js'
import { Await, PageFrame, Skeleton } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'
import { ConnectStep } from './connect-step.js'
import { readSaved } from './saved.js'
import { ApprovalStep, KnowledgeStep } from './settings-steps.js'
import { NEW_SHOP, ShopForm, ShopStep } from './shop-step.js'
import { type Facts, STEP_IDS, STEPS, type StepId } from './steps.js'
import { TryStep } from './try-step.js'

const REREAD_MS = 5000

function Progress({ facts, current }: { facts: Facts; current: StepId }): VNode {
  return (
    <ol class="setup-steps" aria-label={t('Steps', 'Шаги')}>
      {STEP_IDS.map((id, index) => {
        const title: Phrase = STEPS[id].title
        const { isDone, note } = STEPS[id].standing(facts)
        return (
          <li key={id} data-done={isDone}>
            <a
              class="setup-step"
              href={facts.isShopSaved ? link(facts.tenant, 'setup', id) : undefined}
              aria-current={id === current ? 'step' : undefined}
            >
              {isDone ? (
                <span role="img" aria-label={t('Done:', 'Готово:')}>
                  <Icon name="check" />
                </span>
              ) : (
                <span>{index + 1}</span>
              )}
              <b>{t(...title)}</b>
              <small>{note}</small>
            </a>
          </li>
        )
      })}
    </ol>
  )
}

interface Props {
  facts: Facts
  item: string | undefined
  keys: Loaded<Facts['keys']>
  reload(): Promise<void>
}

function Guide({ facts, item, keys, reload }: Props): VNode {
  const { me, tenant } = facts
  const [asked, form] = item?.split('/') ?? []
  const firstOpen = STEP_IDS.find((id) => !STEPS[id].standing(facts).isDone) ?? 'invite'
  // Whatever a later step saved would make a shop that nobody had named.
  const current = facts.isShopSaved ? (STEP_IDS.find((id) => id === asked) ?? firstOpen) : 'shop'
  const following = STEP_IDS[STEP_IDS.indexOf(current) + 1]
  const next = following ? link(tenant, 'setup', following) : link(tenant, 'inbox')
  const { isDone } = STEPS[current].standing(facts)
  const frame = useRef<HTMLDivElement>(null)

  // The step goes into the address, so that it stays on screen when it becomes done.
  useEffect(() => {
    if (asked !== current) location.replace(link(tenant, 'setup', current))
  }, [asked, current])
  useEffect(() => {
    document.querySelector('main')?.scrollTo(0, 0)
    if (!frame.current?.contains(document.activeElement)) frame.current?.focus({ preventScroll: true })
  }, [current, form])

  const props = { facts, reload, next }
  const views: Record<StepId, VNode> = {
    shop: <ShopStep {...props} />,
    connect: <ConnectStep {...props} form={form} />,
    knowledge: <KnowledgeStep {...props} />,
    approval: <ApprovalStep {...props} />,
    try: <TryStep {...props} />,
    invite: <People me={me} tenant={tenant} keys={keys} />,
  }
  // "Next" beside a form would look like a way to save it.
  const isSkipped = !isDone || current === 'knowledge' || current === 'approval'
  return (
    <>
      <Progress facts={facts} current={current} />
      <div key={current} ref={frame} class="step" tabIndex={-1}>
        {views[current]}
        {facts.isShopSaved && !form && (
          <div class="row step-links">
            <a class={`button ${isSkipped ? 'quiet' : 'primary'}`} href={next}>
              {!following
                ? t('Go to the inbox', 'Перейти во входящие')
                : isSkipped
                  ? t('Skip for now', 'Пока пропустить')
                  : t('Next', 'Дальше')}
              <Icon name="right" />
            </a>
          </div>
        )}
      </div>
    </>
  )
}

function ShopGuide({ me, tenant, item }: PageProps): VNode {
  const saved = useLoad(() => readSaved(tenant), [])
  useRepeated(saved.reload, REREAD_MS)
  const health = useHealth(tenant)
  const keys = useKeys()
  const reload = async (): Promise<void> => void (await Promise.all([saved.reload(), reloadHealth(tenant)]))
  return (
    <PageFrame
      title={t('Setup guide', 'Первые шаги')}
      lead={t(
        'Skip any step, and come back to it when you like.',
        'Любой шаг можно пропустить и вернуться к нему позже.',
      )}
    >
      <Await loaded={{ ...saved, error: saved.error ?? (keys.data ? null : keys.error) }}>
        {(data) =>
          health && keys.data ? (
            <Guide
              facts={{ ...data, me, tenant, health, keys: keys.data, isStale: Boolean(saved.error) }}
              item={item}
              keys={keys}
              reload={reload}
            />
          ) : (
            <Skeleton />
          )
        }
      </Await>
    </PageFrame>
  )
}

export function SetupPage(props: PageProps): VNode {
  if (props.item !== NEW_SHOP || props.me.tenant_id !== null) return <ShopGuide {...props} />
  return (
    <PageFrame
      title={t('Add a shop', 'Новый магазин')}
      lead={t('It gets its own clients, settings and people.', 'У него будут свои клиенты, настройки и сотрудники.')}
    >
      <ShopForm />
    </PageFrame>
  )
}
