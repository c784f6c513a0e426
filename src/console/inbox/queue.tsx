import type { ComponentChildren, VNode } from 'preact'
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { DialogView } from '../../contract/answers.js'
import { tenantPath } from '../api/http.js'
import { erased, useLiveReload } from '../api/live.js'
import { useShortcuts } from '../lib/keyboard.js'
import { link, place } from '../lib/route.js'
import { Failure, ShowMore, Skeleton } from '../ui/parts.js'
import { useList } from '../ui/records.js'
import { t } from '../words/language.js'
import { InboxRow } from './inbox-row.js'
import { neighbour, useSteadyRows } from './steady-rows.js'

/** How long the list stands still after `J` or `K`, for the next one. */
const STEP_HOLD_MS = 2000

interface Props {
  tenant: string
  query: Record<string, string>
  selected: string | undefined
  empty: ComponentChildren
}

function useErasedIds(): string[] {
  const [ids, setIds] = useState<string[]>([])
  useEffect(() => erased.subscribe((id) => setIds((now) => [...now, id])), [])
  return ids
}

/** Only the head of the queue is read and drawn, so its length costs nothing. */
export function Queue({ tenant, query, selected, empty }: Props): VNode {
  const list = useList<DialogView>(tenantPath(tenant, 'dialogs'), query)
  const erasedIds = useErasedIds()
  const box = useRef<HTMLDivElement>(null)
  const [isPointedAt, setPointedAt] = useState(false)
  const [steps, setSteps] = useState(0)
  const focused = document.activeElement?.closest<HTMLElement>('.inbox-row')
  const [, redraw] = useState({})
  const { rows, justBefore } = useSteadyRows(list.data?.items ?? [], isPointedAt || steps > 0, [
    selected,
    focused?.dataset.id,
  ])
  const ids = rows.map(({ id }) => id)

  // The service runs few searches at a time, so one is repeated only for a dialog that it found.
  const found = useRef(ids)
  found.current = ids
  const isSearch = 'q' in query
  const concerns = useCallback((id: string) => !isSearch || found.current.includes(id), [isSearch])
  useLiveReload(list.reload, concerns)

  // A browser drops the focus of an element that is moved.
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body) focused.focus({ preventScroll: true })
  })
  useEffect(() => {
    const timer = setTimeout(() => setSteps(0), STEP_HOLD_MS)
    return () => clearTimeout(timer)
  }, [steps])
  // Someone who is typing has only left the pointer here.
  useEffect(() => {
    const letGo = (): void => setPointedAt(false)
    addEventListener('input', letGo)
    return () => removeEventListener('input', letGo)
  }, [])

  function step(by: number): void {
    const from = place.value.item
    const next = neighbour(ids, from, by)
    if (next === undefined || next !== (neighbour(justBefore, from, by) ?? next)) return
    setSteps((count) => count + 1)
    location.assign(link(tenant, 'inbox', next))
    // The address's own event may come after the next key.
    place.set({ tenant, page: 'inbox', item: next })
    const row = box.current?.querySelectorAll<HTMLElement>('.inbox-row')[ids.indexOf(next)]
    row?.scrollIntoView({ block: 'nearest' })
    if (box.current?.contains(document.activeElement)) row?.focus()
  }
  useShortcuts({ KeyJ: () => step(1), KeyK: () => step(-1) })

  return (
    <div
      class="queue"
      ref={box}
      onPointerEnter={() => setPointedAt(true)}
      onPointerMove={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      {rows.length > 0 ? (
        <ul aria-label={t('Dialogs', 'Диалоги')} onFocusOut={() => setTimeout(() => redraw({}))}>
          {rows.map((row, index) => (
            <InboxRow
              key={row.id}
              row={row}
              isSelected={row.id === selected}
              isErased={row.hasLeft && erasedIds.includes(row.id)}
              hasJustMoved={(justBefore[index] ?? row.id) !== row.id}
              isByActivity={isSearch || query.order === 'recent'}
            />
          ))}
        </ul>
      ) : list.data ? (
        empty
      ) : (
        !list.error && <Skeleton />
      )}
      {list.data?.next_cursor && <ShowMore onClick={list.showMore} />}
      <Failure error={list.error} retry={list.reload} />
    </div>
  )
}
