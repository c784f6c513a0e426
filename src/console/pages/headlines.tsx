// The figures at the top of Stats. Each says what it is out of, and none claims more than its sample shows.
import type { VNode } from 'preact'
import type { Stats } from '../../contract/answers.js'
import { Tile } from '../ui/parts.js'
import { formatBound, formatCount, formatShare } from '../words/format.js'
import { t } from '../words/language.js'

/** Fewer cases than this say little. */
export const ENOUGH = 10

/** A draft that timed out was not judged by anyone. */
export function decided({ approved, edited, rejected }: Stats['drafts'][number]): number {
  return approved + edited + rejected
}

function joined(...notes: (string | false)[]): string {
  return notes.filter(Boolean).join(' · ')
}

function counted(count: number, english: string, russian: string): string | false {
  return count > 0 && `${t(english, russian)}: ${formatCount(count)}`
}

function Share({
  label,
  part,
  whole,
  aside,
}: {
  label: string
  part: number
  whole: number
  aside: string | false
}): VNode {
  const outOf = `${formatCount(part)} ${t('of', 'из')} ${formatCount(whole)}`
  if (whole >= ENOUGH) return <Tile label={label} value={formatShare(part / whole)} note={joined(outOf, aside)} />
  const tooFew = whole > 0 && t('Too few to tell', 'Мало данных')
  return <Tile label={label} value={whole === 0 ? '—' : outOf} note={joined(tooFew, aside)} />
}

function Waits({ waits }: Pick<Stats, 'waits'>): VNode {
  const span = (seconds: number | null): string => (seconds === null ? '—' : formatBound(seconds * 1000))
  const soFar = waits.running > 0 && t('May grow: some still wait', 'Может вырасти: кто-то ещё ждёт')
  const note = joined(counted(waits.count, 'Waits for an operator', 'Ожиданий оператора'), soFar)
  const longest = waits.running > 0 && `${t('The longest', 'Дольше всех')}: ${span(waits.longest_running_seconds)}`
  return (
    <div class="tiles">
      <Tile
        label={t('Waiting for an operator now', 'Сейчас ждут оператора')}
        value={formatCount(waits.running)}
        note={joined(longest)}
      />
      {waits.count >= ENOUGH && (
        <Tile
          label={t('Half wait at most', 'Половина ждёт не дольше')}
          value={span(waits.median_seconds)}
          note={note}
        />
      )}
      {/* Of fewer than ten, nine in ten are all of them. */}
      <Tile
        label={
          waits.count >= ENOUGH
            ? t('9 in 10 wait at most', '9 из 10 ждут не дольше')
            : t('The longest wait', 'Самое долгое ожидание')
        }
        value={span(waits.p90_seconds)}
        note={note}
      />
    </div>
  )
}

export function Headlines({ stats: { messages, drafts, bot_replies: replies, waits } }: { stats: Stats }): VNode {
  const total = (count: (row: (typeof drafts)[number]) => number): number =>
    drafts.reduce((sum, row) => sum + count(row), 0)
  return (
    <>
      <div class="tiles">
        <Share
          label={t('Messages answered by the bot alone', 'Сообщения, на которые бот ответил сам')}
          part={messages.answered_alone}
          whole={messages.total}
          aside={counted(replies.unsent, 'Replies that did not go out', 'Не ушло ответов')}
        />
        <Share
          label={t('Drafts approved unchanged', 'Черновики, одобренные без правок')}
          part={total((row) => row.approved)}
          whole={total(decided)}
          aside={counted(
            total((row) => row.timed_out),
            'Timed out, and not counted',
            'Просрочено и не учтено',
          )}
        />
      </div>
      <Waits waits={waits} />
    </>
  )
}
