import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { problemOf } from '../api/http.js'
import { link } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { changeSettings } from '../settings/stored.js'
import { readTenants } from '../shell/tenants.js'
import { Labelled } from '../ui/labelled.js'
import { Card, Failure } from '../ui/parts.js'
import { describeFieldErrors } from '../words/field-errors.js'
import { t } from '../words/language.js'
import { withApproval } from './approval.js'
import type { StepProps } from './steps.js'

export const NEW_SHOP = 'new-shop'

/** A shop's name is its tenant id. */
export function ShopForm(): VNode {
  const [typed, setTyped] = useState('')
  const [fault, setFault] = useState<{ text: string; existing?: string } | null>(null)
  const task = useTask()
  const refused = problemOf(task.error)?.errors

  async function create(): Promise<void> {
    const name = typed.trim().replace(/\s+/g, ' ').normalize()
    // An address cannot hold a part that is only dots.
    if (/^\.{0,2}$/.test(name)) return setFault({ text: t('Type a name.', 'Введите название.') })
    const existing = (await readTenants()).find((other) => other.toLowerCase() === name.toLowerCase())
    if (existing) return setFault({ text: t('You already have this shop.', 'Такой магазин у вас уже есть.'), existing })
    // Or the bot would answer clients by itself as soon as it is connected, before it has been told anything.
    await changeSettings(name, (settings) => withApproval(settings, 'all'))
    location.assign(link(name, 'setup', 'connect'))
  }

  function submit(event: Event): void {
    event.preventDefault()
    void task.run(create)
  }

  return (
    <form class="card" noValidate onSubmit={submit}>
      <h2>{t('What is the shop called?', 'Как называется магазин?')}</h2>
      <Labelled
        label={t('Shop’s name', 'Название магазина')}
        error={fault?.text ?? describeFieldErrors(refused ?? [])}
        hint={t(
          'In any language. It cannot be changed later. If a program of yours posts the messages, use the tenant_id that it sends.',
          'На любом языке. Потом его нельзя изменить. Если сообщения передаёт ваша программа, укажите её tenant_id.',
        )}
      >
        {(attributes) => (
          <input
            {...attributes}
            autocomplete="organization"
            maxLength={128}
            value={typed}
            onInput={(event) => {
              setTyped(event.currentTarget.value)
              setFault(null)
            }}
          />
        )}
      </Labelled>
      {!refused && <Failure error={task.error} />}
      <div class="row">
        <button type="submit" class="button primary" aria-disabled={task.isBusy}>
          {t('Create the shop', 'Создать магазин')}
        </button>
        {fault?.existing && (
          <a class="button" href={link(fault.existing, 'setup')}>
            {t(`Open “${fault.existing}”`, `Открыть «${fault.existing}»`)}
          </a>
        )}
      </div>
    </form>
  )
}

export function ShopStep({ facts: { me, tenant, isShopSaved }, reload, next }: StepProps): VNode {
  const task = useTask()
  async function keepName(): Promise<void> {
    await changeSettings(tenant, (settings) => withApproval(settings, 'all'))
    await reload()
    location.assign(next)
  }
  if (!isShopSaved) {
    return (
      <>
        <ShopForm />
        <Failure error={task.error} />
        <div class="row step-links">
          <button type="button" class="button quiet" onClick={() => task.run(keepName)}>
            {t(`Skip, and call it “${tenant}”`, `Пропустить и назвать «${tenant}»`)}
          </button>
        </div>
      </>
    )
  }
  return (
    <Card
      title={tenant}
      lead={t(
        'Each shop has its own clients, settings and people.',
        'У каждого магазина свои клиенты, настройки и сотрудники.',
      )}
    >
      {me.tenant_id === null && (
        <div class="row">
          <a class="button" href={link(tenant, 'setup', NEW_SHOP)}>
            {t('Add another shop', 'Добавить ещё магазин')}
          </a>
        </div>
      )}
    </Card>
  )
}
