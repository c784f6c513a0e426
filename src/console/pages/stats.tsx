import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Stats } from '../../contract/answers.js'
import { call, tenantPath } from '../api/http.js'
import { link } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Await, Badge, Card, Empty, PageFrame, Segments, Tile } from '../ui/parts.js'
import { PERIODS } from '../ui/periods.js'
import { daysAgo, formatCount, formatShare, formatSpan } from '../words/format.js'
import { t, word } from '../words/language.js'
import { CAUSES, GOALS } from '../words/vocabulary.js'
import { Suggestions } from './suggestions.js'

/** Fewer decisions than this say little about a kind of reply. */
const ENOUGH_DECISIONS = 10
const FATES = {
  approved: ['Approved unchanged', 'Одобрены без правок'],
  edited: ['Edited', 'Исправлены'],
  rejected: ['Rejected', 'Отклонены'],
  timed_out: ['Timed out', 'Просрочены'],
} as const
const FATE_NAMES = Object.keys(FATES) as (keyof typeof FATES)[]

type Drafts = Stats['drafts'][number]

/** A draft that timed out was not judged by anyone. */
function decided({ approved, edited, rejected }: Drafts): number {
  return approved + edited + rejected
}

function unchangedShare(drafts: Drafts): number {
  return drafts.approved / Math.max(1, decided(drafts))
}

function Verdict({ drafts }: { drafts: Drafts }): VNode {
  if (decided(drafts) < ENOUGH_DECISIONS) return <Badge>{t('Too few to tell', 'Мало данных')}</Badge>
  const share = unchangedShare(drafts)
  if (share === 1) return <Badge tone="sent">{t('Never changed', 'Никогда не правят')}</Badge>
  return (
    <Badge tone={share < 0.9 ? 'draft' : 'none'}>
      {t(`${formatShare(share)} unchanged`, `${formatShare(share)} без правок`)}
    </Badge>
  )
}

function DraftPlot({ drafts }: Pick<Stats, 'drafts'>): VNode {
  if (drafts.length === 0) {
    return (
      <Empty icon="stats" title={t('No drafts in this period', 'За этот период черновиков нет')}>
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

function Headlines({ stats: { messages, drafts, operator_wait: wait } }: { stats: Stats }): VNode {
  const span = (seconds: number | null): string => (seconds === null ? '—' : formatSpan(seconds * 1000))
  const share = (part: number, whole: number): string => (whole === 0 ? '—' : formatShare(part / whole))
  const outOf = (part: number, whole: number): string => `${formatCount(part)} ${t('of', 'из')} ${formatCount(whole)}`
  const approved = drafts.reduce((sum, row) => sum + row.approved, 0)
  const judged = drafts.reduce((sum, row) => sum + decided(row), 0)
  return (
    <div class="tiles">
      <Tile
        label={t('Answered by the bot alone', 'Бот ответил сам')}
        value={share(messages.answered_alone, messages.total)}
        note={outOf(messages.answered_alone, messages.total)}
      />
      <Tile
        label={t('Drafts left unchanged', 'Черновики без правок')}
        value={share(approved, judged)}
        note={outOf(approved, judged)}
      />
      <Tile
        label={t('Typical wait for an operator', 'Обычно ждут оператора')}
        value={span(wait.median_seconds)}
        note={t('Median', 'Медиана')}
      />
      <Tile
        label={t('9 in 10 wait at most', '9 из 10 ждут не дольше')}
        value={span(wait.p90_seconds)}
        note={t('90th percentile', '90-й процентиль')}
      />
    </div>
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
            </Card>
          </>
        )}
      </Await>
    </PageFrame>
  )
}
