import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { Inbox } from '../../contract/answers.js'
import { call, tenantPath } from '../api/http.js'
import { connection, follow, useLiveReload } from '../api/live.js'
import { SendOutcomes } from '../dialog/outcomes.js'
import { HealthLine } from '../health/health-line.js'
import { countOf } from '../inbox/counts.js'
import { useCell } from '../lib/cell.js'
import { link, place } from '../lib/route.js'
import { preference } from '../lib/storage.js'
import { useLoad, useRepeated } from '../lib/use-load.js'
import { Await, Button, Empty } from '../ui/parts.js'
import { t } from '../words/language.js'
import { useAlerts } from './alerts.js'
import { Brand } from './appearance.js'
import { pagesFor } from './pages.js'
import { type Me, operatorId } from './session.js'
import { Sidebar } from './sidebar.js'
import { readTenants } from './tenants.js'

const MAX_LISTED_TENANTS = 500
const TENANTS_REREAD_MS = 30_000
/** Shown until the guide or a first message creates a tenant. The service's own sample request uses it. */
const SAMPLE_TENANT = 'shop'
const lastTenant = preference('tenant', '')

/** The same id in the key's own tenant is another client, so nothing is opened in the link's place. */
function OtherTenant({ asked, own }: { asked: string; own: string }): VNode {
  return (
    <Empty icon="alert" title={t('This link is for another shop', 'Это ссылка другого магазина')}>
      <p role="alert">
        {t(
          `It leads to “${asked}”, and your key opens only “${own}”.`,
          `Она ведёт в «${asked}», а ваш ключ открывает только «${own}».`,
        )}
      </p>
      <a class="button" href={link(own, 'inbox')}>
        {t('Go to your inbox', 'К своим входящим')}
      </a>
    </Empty>
  )
}

function Workspace({ me, tenant, tenants }: { me: Me; tenant: string; tenants: string[] }): VNode {
  const here = useCell(place)
  const status = useCell(connection)
  const [isMenuOpen, setMenuOpen] = useState(false)
  const inbox = useLoad(() => call<Inbox>(tenantPath(tenant, 'inbox')), [])
  useLiveReload(inbox.reload)
  useEffect(() => follow(tenant), [tenant])
  useAlerts(tenant, operatorId(me), inbox.data)
  useEffect(() => setMenuOpen(false), [here])

  const page = pagesFor(me.role).find(({ id }) => id === here.page)
  const count = countOf(inbox.data, 'any')
  const title = `${count ? `(${count}) ` : ''}${page ? `${t(...page.title)} · ` : ''}dialog-planner`
  useEffect(() => {
    document.title = title
  }, [title])

  return (
    <div class="shell" data-menu={isMenuOpen}>
      <header class="topbar">
        <Brand />
        <Button
          look="quiet"
          icon={isMenuOpen ? 'cross' : 'menu'}
          label={t('Menu', 'Меню')}
          onClick={() => setMenuOpen(!isMenuOpen)}
        />
      </header>
      <Sidebar
        me={me}
        tenant={tenant}
        tenants={tenants}
        page={here.page}
        count={count}
        onLeave={() => setMenuOpen(false)}
      />
      <main key={here.page}>
        <HealthLine tenant={tenant} me={me} />
        {status === 'lost' && (
          <p class="offline" role="status">
            {t(
              'Connection lost. Reconnecting… What you see may be out of date.',
              'Связь потеряна. Подключаемся… Данные могут быть устаревшими.',
            )}
          </p>
        )}
        {here.tenant !== undefined && here.tenant !== tenant ? (
          <OtherTenant asked={here.tenant} own={tenant} />
        ) : page ? (
          <page.View me={me} tenant={tenant} item={here.item} inbox={inbox.data} />
        ) : (
          <Empty icon="alert" title={t('This page is not available', 'Страница недоступна')}>
            <p>{t('It does not exist, or your key may not open it.', 'Её нет, или у вашего ключа нет доступа.')}</p>
          </Empty>
        )}
      </main>
      <SendOutcomes me={me} />
    </div>
  )
}

export function Shell({ me }: { me: Me }): VNode {
  const here = useCell(place)
  // A step of the guide may have made a shop.
  const setupStep = here.page === 'setup' && here.item
  const listed = useLoad(() => readTenants(MAX_LISTED_TENANTS), [me, here.tenant, setupStep])
  const tenants = listed.data
  // Once chosen, a tenant stays: a new one that sorts first must not take the screen over.
  const usual = tenants?.includes(lastTenant.value) ? lastTenant.value : tenants?.[0]
  const tenant = me.tenant_id ?? here.tenant ?? usual
  useEffect(() => {
    if (tenant !== undefined) lastTenant.set(tenant)
  }, [tenant])
  useRepeated(listed.reload, TENANTS_REREAD_MS)
  const isFirstRun = tenants !== undefined && tenant === undefined && me.role === 'admin'
  useEffect(() => {
    if (isFirstRun) location.replace(link(SAMPLE_TENANT, 'setup'))
  }, [isFirstRun])

  if (tenants && !isFirstRun)
    return <Workspace key={tenant ?? SAMPLE_TENANT} me={me} tenant={tenant ?? SAMPLE_TENANT} tenants={tenants} />
  return (
    <main class="gate">
      <Await loaded={listed}>{() => null}</Await>
    </main>
  )
}
