import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { problemOf } from '../api/http.js'
import { StatusBadges } from '../inbox/inbox-row.js'
import { link } from '../lib/route.js'
import { type Me, operatorId } from '../shell/session.js'
import { Icon } from '../ui/icon.js'
import { Await, Button, Empty, Failure, Segments, Select } from '../ui/parts.js'
import { type Glossary, t } from '../words/language.js'
import { MODES } from '../words/vocabulary.js'
import { Composer } from './composer.js'
import { HistoryChart } from './history-chart.js'
import { Timeline } from './timeline.js'
import { type DialogControls, useDialog } from './use-dialog.js'

const TABS: Glossary = { conversation: ['Conversation', 'Переписка'], chart: ['Statechart', 'Схема'] }

function Tools({ view, controls, operator }: { view: DialogView; controls: DialogControls; operator: string }): VNode {
  const { send, task } = controls
  const { assignee, is_vip: isVip, mode_override: override } = view
  const isColleagues = assignee !== null && assignee !== operator
  const [english, russian] = MODES[view.operator_mode]
  const modes: Glossary = {
    '': override ? ['Default mode', 'По умолчанию'] : [`${english} (default)`, `${russian} (по умолчанию)`],
    ...MODES,
  }
  return (
    <div class="row tools">
      <Select
        label={t('Mode', 'Режим')}
        options={modes}
        value={override ?? ''}
        disabled={task.isBusy}
        onChange={(mode) => send({ type: 'mode.set', mode: mode || null })}
      />
      <button
        type="button"
        class="button vip"
        aria-pressed={isVip}
        disabled={task.isBusy}
        onClick={() => send({ type: 'vip.set', is_vip: !isVip })}
      >
        <Icon name="star" />
        VIP
      </button>
      {assignee === null && (
        <Button disabled={task.isBusy} onClick={() => send({ type: 'operator.takeover' })}>
          {t('Take over', 'Взять себе')}
        </Button>
      )}
      {view.wait_for_event === 'operator_response' && !isColleagues && (
        <Button disabled={task.isBusy} onClick={() => send({ type: 'operator.release' })}>
          {t('Release to bot', 'Вернуть боту')}
        </Button>
      )}
      {view.status === 'open' && !isColleagues && (
        <Button
          disabled={task.isBusy}
          onClick={() =>
            (!view.waiting ||
              confirm(
                t(
                  'Close this dialog? Its draft and waits end with it.',
                  'Закрыть диалог? Черновик и ожидания будут отменены.',
                ),
              )) &&
            send({ type: 'operator.close' })
          }
        >
          {t('Close', 'Закрыть')}
        </Button>
      )}
    </div>
  )
}

export function DialogPane({ me, tenant, dialogId }: { me: Me; tenant: string; dialogId: string }): VNode {
  const controls = useDialog(me, tenant, dialogId)
  const [tab, setTab] = useState('conversation')
  const isMissing = problemOf(controls.loaded.error)?.status === 404
  const view = isMissing ? undefined : controls.loaded.data?.view
  const mayAct = me.role !== 'pipeline'
  return (
    <>
      <header class="dialog-head">
        <div class="row title">
          <a
            class="button quiet back"
            href={link(tenant, 'inbox')}
            aria-label={t('Back to the inbox', 'Назад к входящим')}
          >
            <Icon name="left" />
          </a>
          <h2>{dialogId}</h2>
          {view && <StatusBadges view={view} />}
        </div>
        {view && <Segments label={t('View', 'Вид')} options={TABS} value={tab} onChange={setTab} />}
        {view && mayAct && <Tools view={view} controls={controls} operator={operatorId(me)} />}
      </header>
      {isMissing ? (
        <Empty icon="chat" title={t('No such dialog', 'Такого диалога нет')}>
          <p>{t('The id is wrong, or the dialog was erased.', 'Неверный id, или диалог удалён.')}</p>
        </Empty>
      ) : (
        <Await loaded={controls.loaded}>
          {({ view: current, history }) => {
            const entries = history.items.toReversed()
            const showEarlier = history.next_cursor === null ? null : controls.showEarlier
            return tab === 'chart' ? (
              <>
                <Failure error={controls.task.error} />
                <HistoryChart view={current} entries={entries} showEarlier={showEarlier} />
              </>
            ) : (
              <>
                <Timeline
                  entries={entries}
                  pendingId={mayAct ? current.pending?.plan_id : undefined}
                  showEarlier={showEarlier}
                />
                {mayAct && <Composer view={current} entries={entries} controls={controls} operator={operatorId(me)} />}
              </>
            )
          }}
        </Await>
      )}
    </>
  )
}
