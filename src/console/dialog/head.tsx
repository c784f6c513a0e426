import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { link } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Badge, Segments, Select } from '../ui/parts.js'
import { channelName, nameOf } from '../words/inbox.js'
import { type Glossary, t } from '../words/language.js'
import { MODES } from '../words/vocabulary.js'
import { Act } from './act.js'
import { isSettledAndRead } from './intents.js'
import type { DialogControls } from './use-dialog.js'

const TABS: Glossary = { conversation: ['Conversation', 'Переписка'], chart: ['Statechart', 'Схема'] }

function Tools({
  view,
  controls,
  onRequestPayment,
}: Pick<Props, 'controls' | 'onRequestPayment'> & { view: DialogView }): VNode {
  const { send, colleague } = controls
  const { assignee, is_vip: isVip, mode_override: override } = view
  const [english, russian] = MODES[view.operator_mode]
  const modes: Glossary = {
    '': override ? ['Default mode', 'По умолчанию'] : [`${english} (default)`, `${russian} (по умолчанию)`],
    ...MODES,
  }
  const isSteady = isSettledAndRead(controls)
  const setMode = (mode: string): void =>
    send(
      { type: 'mode.set', mode: mode || null },
      {
        ask: colleague !== null && {
          title: t('Change the mode?', 'Изменить режим?'),
          warnings: [t(`${colleague} has this dialog.`, `Диалог ведёт ${colleague}.`)],
          confirm: t('Change it anyway', 'Всё равно изменить'),
        },
      },
    )
  const close = (): void =>
    send(
      { type: 'operator.close' },
      {
        ask: (view.waiting !== null || view.needs.length > 0) && {
          title: t('Close this dialog?', 'Закрыть диалог?'),
          warnings: [
            t(
              'Its draft and waits end with it, and it leaves the inbox.',
              'Черновик и ожидания будут отменены, и он уйдёт из входящих.',
            ),
          ],
          confirm: t('Close the dialog', 'Закрыть диалог'),
        },
      },
    )
  return (
    <>
      <Select label={t('Mode', 'Режим')} options={modes} value={override ?? ''} onChange={setMode} />
      <Act controls={controls} icon="star" isPressed={isVip} onPress={() => send({ type: 'vip.set', is_vip: !isVip })}>
        VIP
      </Act>
      {colleague === null && (
        <Act controls={controls} icon="card" onPress={onRequestPayment}>
          {t('Request payment…', 'Запросить оплату…')}
        </Act>
      )}
      <span class="gap" />
      {assignee === null && (
        <Act controls={controls} onPress={() => send({ type: 'operator.takeover' })}>
          {t('Take over', 'Взять себе')}
        </Act>
      )}
      {view.wait_for_event === 'operator_response' && colleague === null && (
        <Act controls={controls} isSteady={isSteady} onPress={() => send({ type: 'operator.release' })}>
          {t('Release to bot', 'Вернуть боту')}
        </Act>
      )}
      {view.status === 'open' && colleague === null && (
        <Act controls={controls} isSteady={isSteady} onPress={close}>
          {t('Close', 'Закрыть')}
        </Act>
      )}
    </>
  )
}

function Contacts({ view }: { view: DialogView }): VNode {
  const { client, channel, dialog_id: dialogId } = view
  const details = [channel && channelName(channel), client.phone, client.email, client.username, dialogId]
  return (
    <p class="contacts">
      {[...new Set(details)].map((text) => text && text !== nameOf(view) && <bdi key={text}>{text}</bdi>)}
    </p>
  )
}

interface Props {
  tenant: string
  dialogId: string
  controls: DialogControls
  mayAct: boolean
  tab: string
  onTab(tab: string): void
  onRequestPayment(): void
}

export function Head({ tenant, dialogId, controls, mayAct, tab, onTab, onRequestPayment }: Props): VNode {
  const { view } = controls
  /** On a phone, the tools and all the client's details are behind one button. */
  const [isUnfolded, setUnfolded] = useState(false)
  return (
    <header class="dialog-head" data-unfolded={isUnfolded}>
      <a class="button quiet back" href={link(tenant, 'inbox')} aria-label={t('Back to the inbox', 'Назад к входящим')}>
        <Icon name="left" />
      </a>
      <div class="who">
        <div class="row">
          <h2 dir="auto">{view ? nameOf(view) : dialogId}</h2>
          {view?.status === 'closed' && <Badge>{t('Closed', 'Закрыт')}</Badge>}
          {view?.is_vip && <Badge tone="vip">VIP</Badge>}
          {view?.assignee === controls.operator && <Badge tone="info">{t('Yours', 'Ваш')}</Badge>}
        </div>
        {view && <Contacts view={view} />}
      </div>
      {view && (
        <>
          <button
            type="button"
            class="button quiet unfold"
            aria-label={t('Details and tools', 'Сведения и действия')}
            aria-expanded={isUnfolded}
            onClick={() => setUnfolded(!isUnfolded)}
          >
            <Icon name={isUnfolded ? 'cross' : 'settings'} />
          </button>
          <Segments label={t('View', 'Вид')} options={TABS} value={tab} onChange={onTab} />
          {mayAct && (
            <div class="row tools">
              <Tools view={view} controls={controls} onRequestPayment={onRequestPayment} />
            </div>
          )}
        </>
      )}
    </header>
  )
}
