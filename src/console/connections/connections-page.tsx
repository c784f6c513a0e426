import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Connection, ConnectionList, ConnectionType } from '../../contract/connections.js'
import { call, tenantPath } from '../api/http.js'
import { link, place } from '../lib/route.js'
import { useLoad } from '../lib/use-load.js'
import type { PageProps } from '../shell/session.js'
import { Icon } from '../ui/icon.js'
import { Await, Card, Empty, Notice, PageFrame } from '../ui/parts.js'
import { t } from '../words/language.js'
import { ConnectionCard } from './connection-card.js'
import { ConnectionForm } from './connection-form.js'
import { KINDS } from './kinds.js'

/** Connections are not on the change stream. */
const REREAD_MS = 5000
const TYPES = Object.keys(KINDS) as ConnectionType[]

/** No connection's name has a dot. */
const newItem = (type: ConnectionType): string => `new.${type}`

function Choice({ tenant, type, items }: { tenant: string; type: ConnectionType; items: Connection[] }): VNode {
  const { title, lead, icon, role } = KINDS[type]
  const rival = role !== 'channel' && items.find((each) => KINDS[each.type].role === role)
  const words = (
    <>
      <Icon name={icon} />
      <strong>{t(...title)}</strong>
      <small>
        {rival
          ? t(
              `Only one of its kind is allowed, and you have “${rival.name}”.`,
              `Возможно только одно такое, и у вас есть «${rival.name}».`,
            )
          : t(...lead)}
      </small>
    </>
  )
  if (rival) return <div class="choice">{words}</div>
  return (
    <a class="choice" href={link(tenant, 'connections', newItem(type))}>
      {words}
    </a>
  )
}

function NoModel({ tenant, items }: { tenant: string; items: Connection[] }): VNode | null {
  const roles = items.map(({ type }) => KINDS[type].role)
  if (!roles.includes('channel') || roles.includes('model')) return null
  return (
    <Notice tone="warn">
      <p>
        {t(
          'No model is connected, so every reply in your channels is a draft that an operator has to write.',
          'Модель не подключена, поэтому каждый ответ в ваших каналах — черновик, который должен написать оператор.',
        )}
      </p>
      <a class="button" href={link(tenant, 'connections', newItem('model'))}>
        {t('Add a model', 'Добавить модель')}
      </a>
    </Notice>
  )
}

function Missing({ tenant }: { tenant: string }): VNode {
  return (
    <Empty icon="plug" title={t('No such connection', 'Такого подключения нет')}>
      <a class="button" href={link(tenant, 'connections')}>
        {t('All connections', 'Все подключения')}
      </a>
    </Empty>
  )
}

export function ConnectionsPage({ tenant, item }: PageProps): VNode {
  const loaded = useLoad(() => call<ConnectionList>(tenantPath(tenant, 'connections')), [])
  const [done, setDone] = useState<{ name: string; what: 'saved' | 'deleted' } | null>(null)
  useEffect(() => {
    const timer = setInterval(loaded.reload, REREAD_MS)
    return () => clearInterval(timer)
  }, [loaded.reload])
  useEffect(() => {
    if (item !== undefined) setDone(null)
    document.querySelector('main')?.scrollTo(0, 0)
  }, [item === undefined])

  // A form stays, with what was typed, if its connection is deleted meanwhile.
  const opened = useRef<Connection | undefined>(undefined)
  opened.current = [...(loaded.data?.items ?? []), opened.current].find((each) => each && each.name === item)
  const saved = opened.current
  const type = saved?.type ?? TYPES.find((each) => newItem(each) === item)

  async function finish(name: string, what: 'saved' | 'deleted'): Promise<void> {
    await loaded.reload()
    setDone({ name, what })
    const here = place.value
    if (here.tenant === tenant && here.page === 'connections' && here.item === item)
      location.assign(link(tenant, 'connections'))
  }

  if (type) {
    const { title, lead } = KINDS[type]
    return (
      <PageFrame
        title={`${t(...title)}: ${saved?.name ?? t('a new connection', 'новое подключение')}`}
        lead={t(...lead)}
      >
        <Await loaded={loaded}>
          {(list) => (
            <ConnectionForm
              key={item}
              tenant={tenant}
              type={type}
              saved={saved}
              list={list}
              onSaved={(name) => finish(name, 'saved')}
            />
          )}
        </Await>
      </PageFrame>
    )
  }

  function overview(list: ConnectionList): VNode {
    const { items } = list
    return (
      <>
        {done && (
          <Notice tone="info">
            {done.what === 'saved'
              ? t(`“${done.name}” is saved.`, `Подключение «${done.name}» сохранено.`)
              : t(`“${done.name}” is deleted.`, `Подключение «${done.name}» удалено.`)}
          </Notice>
        )}
        <NoModel tenant={tenant} items={items} />
        {items.length === 0 && (
          <Empty icon="plug" title={t('Nothing is connected yet', 'Пока ничего не подключено')}>
            <p>
              {t(
                'Start with a channel, where clients write. Then add a model to word the replies, and a payment provider if you sell.',
                'Начните с канала, куда пишут клиенты. Затем добавьте модель, которая напишет ответы, и приём платежей, если продаёте.',
              )}
            </p>
          </Empty>
        )}
        {items.map((connection) => (
          <ConnectionCard
            key={connection.name}
            tenant={tenant}
            connection={connection}
            list={list}
            isStale={Boolean(loaded.error)}
            isJustSaved={done?.what === 'saved' && done.name === connection.name}
            reload={loaded.reload}
            onDeleted={() => finish(connection.name, 'deleted')}
          />
        ))}
        <Card title={t('Add a connection', 'Добавить подключение')}>
          <div class="kinds">
            {TYPES.map((each) => (
              <Choice key={each} tenant={tenant} type={each} items={items} />
            ))}
          </div>
        </Card>
      </>
    )
  }

  return (
    <PageFrame
      title={t('Connections', 'Подключения')}
      lead={t(
        'Where clients write, who words the replies, and who takes the payments.',
        'Куда пишут клиенты, кто пишет ответы и кто принимает оплату.',
      )}
    >
      <Await loaded={loaded}>{(list) => (item === undefined ? overview(list) : <Missing tenant={tenant} />)}</Await>
    </PageFrame>
  )
}
