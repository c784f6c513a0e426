import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Key } from '../../contract/keys.js'
import { Confirmation } from '../dialog/confirmation.js'
import { useTask } from '../lib/use-load.js'
import { Badge, Button, Failure } from '../ui/parts.js'
import { formatTime } from '../words/format.js'
import { t } from '../words/language.js'
import type { Given } from './handover.js'
import { makeLink, ROLE_WORDS, revokeKey } from './keys.js'

interface Props {
  item: Key
  areKeysOn: boolean
  onGiven(given: Given): void
  onRevoked(key: Key): Promise<void>
}

function describeUse({ last_used_at: usedAt, created_at: createdAt }: Key): string {
  return usedAt
    ? t(`Last used: about ${formatTime(usedAt)}`, `Последняя активность: около ${formatTime(usedAt)}`)
    : t(
        `No use recorded. Added: ${formatTime(createdAt)}`,
        `Активности не отмечено. Доступ выдан: ${formatTime(createdAt)}`,
      )
}

function describeLoss({ role }: Key, areKeysOn: boolean): string {
  if (!areKeysOn)
    return t(
      'Sign-in is off, so this keeps nobody out now. The key will not work once it is on.',
      'Вход выключен, так что сейчас это никого не остановит. Ключ не сработает, когда вход включат.',
    )
  return role === 'pipeline'
    ? t(
        'The program is refused at once, and its clients’ messages stop coming.',
        'Программа сразу потеряет доступ, и сообщения от неё перестанут приходить.',
      )
    : t(
        'They are signed out on every device, and their links stop working. Their replies stay in the history. Access in Telegram or Chatwoot is separate, and stays.',
        'Человек выйдет на всех устройствах, а его ссылки перестанут работать. Его ответы останутся в истории. Доступ в Telegram или Chatwoot выдаётся отдельно и сохранится.',
      )
}

export function KeyRow({ item, areKeysOn, onGiven, onRevoked }: Props): VNode {
  const { name, role, tenant_id: tenant, is_current: isOwn } = item
  const [isAsked, setAsked] = useState(false)
  const task = useTask()
  const question = {
    title: t(`Revoke access for “${name}”?`, `Отозвать доступ: ${name}?`),
    warnings: [describeLoss(item, areKeysOn)],
    confirm: t('Revoke access', 'Отозвать доступ'),
    onConfirm: () => task.run(() => revokeKey(item).then(() => onRevoked(item))),
  }
  return (
    <li>
      <div>
        <p class="row">
          <strong>{name}</strong>
          <Badge>{t(...ROLE_WORDS[role])}</Badge>
          {isOwn && <Badge tone="info">{t('You', 'Вы')}</Badge>}
        </p>
        <small>
          {tenant ?? t('Every shop', 'Все магазины')} · {describeUse(item)}
        </small>
        {isOwn && (
          <small>
            {t(
              'This is your own way in, so only another administrator can revoke it.',
              'Это ваш собственный доступ, поэтому отозвать его может только другой администратор.',
            )}
          </small>
        )}
        <Failure error={task.error} />
      </div>
      <span class="row">
        {areKeysOn && role !== 'pipeline' && (
          <Button onClick={() => task.run(async () => onGiven({ to: item, link: await makeLink(item) }))}>
            {t('New link', 'Новая ссылка')}
          </Button>
        )}
        {!isOwn && (
          <Button look="quiet" onClick={() => setAsked(true)}>
            {t('Revoke', 'Отозвать')}
          </Button>
        )}
      </span>
      {isAsked && <Confirmation question={question} onClose={() => setAsked(false)} />}
    </li>
  )
}
