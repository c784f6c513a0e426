import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Stats } from '../../contract/answers.js'
import { call, tenantPath } from '../api/http.js'
import { link } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Await, Badge, Card, Empty, PageFrame, Segments } from '../ui/parts.js'
import { PERIODS } from '../ui/periods.js'
import { daysAgo, formatCount, formatShare } from '../words/format.js'
import { t, word } from '../words/language.js'
import { CAUSES, GOALS } from '../words/vocabulary.js'
import { decided, ENOUGH, Headlines } from './headlines.js'
import { Suggestions } from './suggestions.js'

const FATES = {
  approved: ['Approved unchanged', 'Одобрены без правок'],
  edited: ['Edited', 'Исправлены'],
  rejected: ['Rejected or replaced', 'Отклонены или заменены'],
  timed_out: ['Timed out', 'Просрочены'],
} as const
const FATE_NAMES = Object.keys(FATES) as (keyof typeof FATES)[]

type Drafts = Stats['drafts'][number]

function unchangedShare(drafts: Drafts): number {
  return drafts.approved / Math.max(1, decided(drafts))
}

function Verdict({ drafts }: { drafts: Drafts }): VNode {
  if (decided(drafts) < ENOUGH) return <Badge>{t('Too few to tell', 'Мало данных')}</Badge>
  const share = unchangedShare(drafts)
  if (share === 1 && drafts.timed_out === 0) return <Badge tone="sent">{t('Never changed', 'Никогда не правят')}</Badge>
  return (
    <Badge tone={share < 0.9 ? 'draft' : 'none'}>
      {t(`${formatShare(share)} unchanged`, `${formatShare(share)} без правок`)}
    </Badge>
  )
}

function DraftPlot({ drafts }: Pick<Stats, 'drafts'>): VNode {
  if (drafts.length === 0) {
    return (
      <Empty icon="stats" title={t('No draft was decided in this period', 'За этот период решений по черновикам нет')}>
        <p>
          {t(
            'In semi-auto, each decision on a draft is counted here.',
            'В режиме полуавто здесь учитывается каждое решение по черновику.',
          )}
        </p>
      </Empty>
    )
  }
  return (
    <>
      <ul class="plot">
        {drafts
          .toSorted((a, b) => unchangedShare(b) - unchangedShare(a) || decided(b) - decided(a))
          .map((row) => (
            <li key={row.goal}>
              <span>{word(GOALS, row.goal ?? 'none')}</span>
              <span
                class="bar"
                role="img"
                aria-label={FATE_NAMES.map((fate) => `${word(FATES, fate)}: ${row[fate]}`).join(', ')}
              >
                {FATE_NAMES.filter((fate) => row[fate] > 0).map((fate) => (
                  <i key={fate} data-fate={fate} style={{ flexGrow: row[fate] }} title={word(FATES, fate)}>
                    {formatCount(row[fate])}
                  </i>
                ))}
              </span>
              <Verdict drafts={row} />
            </li>
          ))}
      </ul>
      <p class="row legend">
        {FATE_NAMES.map((fate) => (
          <span key={fate}>
            <i data-fate={fate} /> {word(FATES, fate)}
          </span>
        ))}
      </p>
    </>
  )
}

function CausePlot({ escalations }: Pick<Stats, 'escalations'>): VNode {
  if (escalations.length === 0) return <p class="muted">{t('None in this period.', 'За этот период эскалаций нет.')}</p>
  const most = Math.max(...escalations.map(({ count }) => count))
  return (
    <ul class="plot">
      {escalations.map(({ cause, count }) => (
        <li key={cause}>
          <span>{word(CAUSES, cause)}</span>
          <span class="bar thin">
            <i style={{ width: `${(100 * count) / most}%` }} />
          </span>
          <b>{formatCount(count)}</b>
        </li>
      ))}
    </ul>
  )
}

export function StatsPage({ tenant, me }: PageProps): VNode {
  const [days, setDays] = useState('7')
  const loaded = useLoad(() => call<Stats>(`${tenantPath(tenant, 'stats')}?since=${daysAgo(Number(days))}`), [], days)
  return (
    <PageFrame
      title={t('Stats', 'Статистика')}
      lead={t(
        'Where the bot can be trusted, and where people are needed.',
        'Где боту можно доверять, а где нужны люди.',
      )}
      tools={<Segments label={t('Period', 'Период')} options={PERIODS} value={days} onChange={setDays} />}
    >
      <Await loaded={loaded}>
        {(stats) => (
          <>
            <Headlines stats={stats} />
            <Suggestions
              tenant={tenant}
              suggestions={stats.suggestions}
              mayApply={me.role === 'admin'}
              reload={loaded.reload}
            />
            <Card
              title={t('What operators do with drafts', 'Что операторы делают с черновиками')}
              lead={t(
                'By kind of reply. Those that nobody changes are the safest to leave to the bot.',
                'По типам ответов. Те, что никто не правит, безопаснее всего доверить боту.',
              )}
            >
              <DraftPlot drafts={stats.drafts} />
              {me.role === 'admin' && stats.drafts.length > 0 && (
                <a href={link(tenant, 'settings')}>
                  {t('Try another mode on past dialogs', 'Проверить другой режим на прошлых диалогах')}
                </a>
              )}
            </Card>
            <Card title={t('Why dialogs were escalated', 'Причины эскалаций')}>
              <CausePlot escalations={stats.escalations} />
              {stats.escalations.length > 0 && (
                <a href={link(tenant, 'escalations', days)}>{t('See each of them', 'Посмотреть каждую')}</a>
              )}
            </Card>
          </>
        )}
      </Await>
    </PageFrame>
  )
}
