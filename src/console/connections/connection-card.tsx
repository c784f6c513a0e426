import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Connection, ConnectionList, ConnectionTest } from '../../contract/connections.js'
import { call, problemOf, request, tenantPath } from '../api/http.js'
import { Confirmation } from '../dialog/confirmation.js'
import { reloadHealth, useHealth } from '../health/use-health.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { Icon } from '../ui/icon.js'
import { Badge, Button, Failure, Notice } from '../ui/parts.js'
import { describeFault } from '../words/faults.js'
import { formatTime } from '../words/format.js'
import { t } from '../words/language.js'
import { Guide } from './guide.js'
import { KINDS } from './kinds.js'

/** A model may be allowed ten minutes for its answer. */
const TEST_TIMEOUT_MS = 630_000

interface Props {
  tenant: string
  connection: Connection
  list: ConnectionList
  /** The last reading failed, so the status is an old one. */
  isStale: boolean
  /** It takes the focus, and is tested. */
  isJustSaved: boolean
  reload(): Promise<void>
  onDeleted(): Promise<void>
}

/** `ok` only says that nothing has failed, which is also true of a connection that was never used. */
function Health({ status, isStale }: Pick<Connection, 'status'> & { isStale: boolean }): VNode {
  if (isStale) return <Badge>{t('Status unknown', 'Состояние неизвестно')}</Badge>
  if (!status.ok) return <Badge tone="bad">{t('Failing', 'Сбой')}</Badge>
  if (status.last_event_at) return <Badge tone="good">{t('No errors', 'Ошибок нет')}</Badge>
  return <Badge>{t('No activity yet', 'Событий ещё не было')}</Badge>
}

function describeLoss({ type, name }: Connection, { has_default_executor: hasDefault }: ConnectionList): string {
  switch (KINDS[type].role) {
    case 'channel':
      return t(
        `Its dialogs are stranded: they stay in the inbox, but no message comes in and no reply reaches their clients, until you add the same channel under the name “${name}” again.`,
        `Его диалоги останутся без связи: они будут во входящих, но сообщения не придут, а ответы не дойдут до клиентов, пока вы снова не добавите тот же канал под именем «${name}».`,
      )
    case 'model':
      return t(
        'Every reply in your channels becomes a draft that an operator has to write.',
        'Каждый ответ в ваших каналах станет черновиком, который должен написать оператор.',
      )
    case 'payments':
      return t(
        'No more payment links are made. Those already sent can still be paid, but their dialogs will not learn of it.',
        'Ссылки на оплату больше не создаются. По уже отправленным можно заплатить, но диалоги об этом не узнают.',
      )
    case 'executor':
      return hasDefault
        ? t('Plans go to EXECUTOR_URL instead.', 'Планы пойдут на EXECUTOR_URL.')
        : t('Plans are no longer posted to any executor.', 'Планы больше не отправляются исполнителю.')
  }
}

export function ConnectionCard({ tenant, connection, list, isStale, isJustSaved, reload, onDeleted }: Props): VNode {
  const { name, type, status, hook_path: hookPath, hook_url: hookUrl } = connection
  const { title, icon, fields } = KINDS[type]
  const path = tenantPath(tenant, 'connections', name)
  const frame = useRef<HTMLElement>(null)
  const [tested, setTested] = useState<ConnectionTest | null>(null)
  const [isAsked, setAsked] = useState(false)
  const [testing, deleting] = [useTask(), useTask()]

  const test = (): Promise<void> =>
    testing.run(async () => {
      setTested(null)
      const signal = AbortSignal.timeout(TEST_TIMEOUT_MS)
      const result = await call<ConnectionTest>(`${path}/test`, { method: 'POST', signal })
      await Promise.all([reload(), reloadHealth(tenant)])
      setTested(result)
    })
  const remove = (): Promise<void> =>
    deleting.run(async () => {
      await request(path, { method: 'DELETE' }).catch(
        (error) => problemOf(error)?.status === 404 || Promise.reject(error),
      )
      await onDeleted()
    })
  useEffect(() => {
    if (!isJustSaved) return
    frame.current?.focus()
    void test()
  }, [isJustSaved])
  // A test's result must not stand beside a later status that contradicts it.
  useEffect(() => setTested((last) => (last?.ok === status.ok ? last : null)), [status.ok])

  const fault = useHealth(tenant)?.failing.find((each) => each.connection === name)
  const cause = fault && fault.code !== 'other' && !status.ok && `${describeFault(fault.code)} `
  const address = fields.find((field) => field.isCalled)?.name ?? ''
  const about = [t(...title), connection.model, connection[address]].filter(Boolean).join(' · ')
  const takesHooks = hookPath !== null && type !== 'telegram'
  const question = {
    title: t(`Delete “${name}”?`, `Удалить «${name}»?`),
    warnings: [
      describeLoss(connection, list),
      ...(connection.secrets.length > 0
        ? [t('Its saved secrets are erased.', 'Сохранённые секреты будут стёрты.')]
        : []),
    ],
    confirm: t('Delete the connection', 'Удалить подключение'),
    onConfirm: remove,
  }
  return (
    <section ref={frame} class="card connection-card" aria-label={name} tabIndex={-1}>
      <header>
        <Icon name={icon} />
        <div class="about">
          <div class="row">
            <h2>{name}</h2>
            <Health status={status} isStale={isStale} />
          </div>
          <small>{about}</small>
          {status.last_event_at && (
            <small>
              {t('Last event', 'Последнее событие')}:{' '}
              <time dateTime={status.last_event_at}>{formatTime(status.last_event_at)}</time>
            </small>
          )}
        </div>
        <div class="row">
          <Button onClick={test}>{testing.isBusy ? t('Testing…', 'Проверяем…') : t('Test', 'Проверить')}</Button>
          <a class="button" href={link(tenant, 'connections', name)}>
            {t('Edit', 'Изменить')}
          </a>
          <Button look="quiet" onClick={() => setAsked(true)}>
            {deleting.isBusy ? t('Deleting…', 'Удаляем…') : t('Delete', 'Удалить')}
          </Button>
        </div>
      </header>
      {status.last_error && status.last_error !== tested?.error && (
        <p class={status.ok ? 'muted' : 'error'}>
          {t('Last error', 'Последняя ошибка')}: {cause}
          <bdi>{status.last_error}</bdi>
        </p>
      )}
      {tested && (
        <Notice tone={tested.ok ? 'good' : 'bad'}>
          <p>
            <strong>
              {tested.ok ? t('The test passed.', 'Проверка пройдена.') : t('The test failed.', 'Проверка не пройдена.')}
            </strong>{' '}
            {!tested.ok && cause}
            <bdi>{tested.ok ? tested.found : tested.error}</bdi>
          </p>
          {tested.ok && takesHooks && <p>{t('It does not check the webhook.', 'Вебхук при этом не проверяется.')}</p>}
        </Notice>
      )}
      <Failure error={deleting.error ?? testing.error} />
      <details>
        <summary>{t('How to set it up', 'Как настроить')}</summary>
        <Guide tenant={tenant} type={type} hook={hookPath === null ? null : { path: hookPath, url: hookUrl }} />
      </details>
      {isAsked && <Confirmation question={question} onClose={() => setAsked(false)} />}
    </section>
  )
}
