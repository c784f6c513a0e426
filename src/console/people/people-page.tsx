import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Key } from '../../contract/keys.js'
import { type Loaded, useLoad, useRepeated } from '../lib/use-load.js'
import type { Me, PageProps } from '../shell/session.js'
import { Await, Notice, PageFrame } from '../ui/parts.js'
import { t } from '../words/language.js'
import { type Given, Handover } from './handover.js'
import { InviteForm } from './invite-form.js'
import { KeyRow } from './key-row.js'
import { reaches, readKeys } from './keys.js'
import { TurnSignInOn } from './restart.js'

/** Keys are not on the change stream. */
const REREAD_MS = 5000

export function useKeys(): Loaded<Key[]> {
  const keys = useLoad(readKeys, [])
  useRepeated(keys.reload, REREAD_MS)
  return keys
}

function describeList({ name, tenant_id: tenant }: Me): string {
  if (name === null) return t('Keys that will work once sign-in is on', 'Ключи, которые заработают, когда вход включат')
  // A shop's administrator is not shown the keys that reach every shop.
  return tenant === null
    ? t('Who has access, besides the owner', 'У кого есть доступ, кроме владельца')
    : t('Who has access to this shop alone', 'У кого есть доступ только к этому магазину')
}

export function People({ me, tenant, keys }: { me: Me; tenant: string; keys: Loaded<Key[]> }): VNode {
  const [given, setGiven] = useState<Given | null>(null)
  const [revoked, setRevoked] = useState<string | null>(null)
  const areKeysOn = me.name !== null

  function give(next: Given): void {
    setRevoked(null)
    setGiven(next)
  }
  async function noteRevoked({ id, name }: Key): Promise<void> {
    setGiven((last) => (last?.to.id === id ? null : last))
    setRevoked(name)
    await keys.reload()
  }
  const rows = (items: Key[]): VNode => (
    <ul class="records">
      {items.map((item) => (
        <KeyRow key={item.id} item={item} areKeysOn={areKeysOn} onGiven={give} onRevoked={noteRevoked} />
      ))}
    </ul>
  )

  function lists(all: Key[]): VNode {
    const [here, elsewhere] = [all.filter((key) => reaches(key, tenant)), all.filter((key) => !reaches(key, tenant))]
    return (
      <>
        {given && <Handover given={given} onClose={() => setGiven(null)} />}
        {revoked !== null && (
          <Notice tone="info">{t(`The key of “${revoked}” is revoked.`, `Ключ отозван: ${revoked}.`)}</Notice>
        )}
        {here.length > 0 && (
          <section class="people">
            <h2>{describeList(me)}</h2>
            {rows(here)}
          </section>
        )}
        {areKeysOn && <InviteForm me={me} tenant={tenant} keys={all} reload={keys.reload} onGiven={give} />}
        {elsewhere.length > 0 && (
          <details class="people">
            <summary>{t(`In other shops: ${elsewhere.length}`, `В других магазинах: ${elsewhere.length}`)}</summary>
            {rows(elsewhere)}
          </details>
        )}
      </>
    )
  }

  return (
    <>
      {!areKeysOn && <TurnSignInOn />}
      <Await loaded={keys}>{lists}</Await>
    </>
  )
}

export function PeoplePage({ me, tenant }: PageProps): VNode {
  const keys = useKeys()
  return (
    <PageFrame
      title={t('People', 'Сотрудники')}
      lead={t(
        'Who can open this shop’s console, and what they may do.',
        'Кто может открыть консоль магазина и что им разрешено.',
      )}
    >
      <People me={me} tenant={tenant} keys={keys} />
    </PageFrame>
  )
}
