import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConnectionType } from '../../contract/connections.js'
import { ConnectionCard } from '../connections/connection-card.js'
import { ConnectionForm } from '../connections/connection-form.js'
import { KINDS } from '../connections/kinds.js'
import { link, readPlace } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Card } from '../ui/parts.js'
import { type Phrase, t } from '../words/language.js'
import { Sending } from './sending.js'
import type { StepProps } from './steps.js'

const PARTS: { title: Phrase; types: ConnectionType[] }[] = [
  { title: ['Where do clients write?', 'Куда пишут клиенты?'], types: ['telegram', 'chatwoot'] },
  { title: ['Who words the replies?', 'Кто пишет ответы?'], types: ['model'] },
  { title: ['Or leave both to a program of your own', 'Или поручите всё своей программе'], types: ['executor'] },
]

export function ConnectStep({ facts, reload, form }: StepProps & { form: string | undefined }): VNode {
  const { tenant, connections: list } = facts
  const [justSaved, setJustSaved] = useState<string | null>(null)
  const formLink = (item: string): string => link(tenant, 'setup', `connect/${item}`)
  const overview = link(tenant, 'setup', 'connect')
  const saved = list.items.find(({ name }) => name === form)
  const type = saved?.type ?? PARTS.flatMap(({ types }) => types).find((each) => `new.${each}` === form)

  /** The forms and cards link to the Connections page, for Edit and Cancel. Here those stay in the guide. */
  function stayInGuide(event: MouseEvent): void {
    const { page, item } = readPlace((event.target as Element).closest('a')?.getAttribute('href') ?? '')
    if (page !== 'connections') return
    event.preventDefault()
    location.assign(item ? formLink(item) : overview)
  }

  async function finish(name: string): Promise<void> {
    await reload()
    setJustSaved(name)
    if (form && location.hash === formLink(form)) location.assign(overview)
  }

  function part({ title, types }: (typeof PARTS)[number]): VNode {
    const present = list.items.filter((connection) => types.includes(connection.type))
    if (present.length > 0) {
      return (
        <>
          {present.map((connection) => (
            <ConnectionCard
              key={connection.name}
              tenant={tenant}
              connection={connection}
              list={list}
              isStale={facts.isStale}
              isJustSaved={connection.name === justSaved}
              reload={reload}
              onDeleted={reload}
            />
          ))}
        </>
      )
    }
    return (
      <Card title={t(...title)}>
        <div class="kinds">
          {types.map((each) => (
            <a key={each} class="choice" href={formLink(`new.${each}`)}>
              <Icon name={KINDS[each].icon} />
              <strong>{t(...KINDS[each].title)}</strong>
              <small>{t(...KINDS[each].lead)}</small>
            </a>
          ))}
        </div>
      </Card>
    )
  }

  return (
    <div class="step" onClickCapture={stayInGuide}>
      {type ? (
        <>
          <h2>{t(...KINDS[type].title)}</h2>
          <ConnectionForm key={form} tenant={tenant} type={type} saved={saved} list={list} onSaved={finish} />
        </>
      ) : (
        <>
          <Sending facts={facts} />
          {PARTS.map(part)}
        </>
      )}
    </div>
  )
}
