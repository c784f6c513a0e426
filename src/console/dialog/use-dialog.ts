import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { DialogView, EventAnswer, HistoryEntry, Page } from '../../contract/answers.js'
import { parseJson, stringifyJson } from '../../contract/json.js'
import { call, problemOf, readList, tenantPath } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { randomHex } from '../lib/random.js'
import { recall, remember } from '../lib/storage.js'
import { type Loaded, type Task, useLoad, useTask } from '../lib/use-load.js'
import { type Me, operatorId } from '../shell/session.js'
import { t } from '../words/language.js'
import { type Desk, EMPTY_DESK, reconcile, typedPart } from './desk.js'

const ENTRIES_AT_A_TIME = 100

export interface OperatorEvent {
  type: string
  [field: string]: unknown
}

export interface DialogControls {
  loaded: Loaded<{ view: DialogView; history: Page<HistoryEntry> }>
  showEarlier(): void
  desk: Desk
  change(changes: Partial<Desk>): void
  task: Task
  /** `done` is applied to the desk only if the service takes the event. */
  send(event: OperatorEvent, done?: Partial<Desk>): Promise<void>
}

function recallDesk(name: string): Desk {
  try {
    return { ...EMPTY_DESK, ...(parseJson(recall('sessionStorage', name) ?? '{}') as Partial<Desk>) }
  } catch {
    return EMPTY_DESK
  }
}

export function useDialog(me: Me, tenant: string, dialogId: string): DialogControls {
  const path = tenantPath(tenant, 'dialogs', dialogId)
  const [count, setCount] = useState(ENTRIES_AT_A_TIME)
  // The view comes first, so the history shows at least all that led to the draft.
  const loaded = useLoad(async () => {
    const view = await call<DialogView>(path)
    return { view, history: await readList<HistoryEntry>(`${path}/events`, count, { order: 'newest' }) }
  }, [count])
  useLiveReload(loaded.reload, dialogId)

  const task = useTask()
  const [desk, setDesk] = useState(() => recallDesk(path))
  const view = loaded.data?.view
  /** The version that our own last event made. An older view says nothing about the draft. */
  const ownVersion = useRef(0)
  useLayoutEffect(() => {
    if (!view || task.isBusy || view.version < ownVersion.current) return
    ownVersion.current = 0
    setDesk((now) => reconcile(now, view.pending))
  }, [view, task.isBusy, desk])
  const isErased = problemOf(loaded.error)?.status === 404
  useEffect(() => {
    const typed = isErased ? null : typedPart(desk)
    remember('sessionStorage', path, typed && stringifyJson(typed))
  }, [path, desk, isErased])

  /** An event that may have arrived without its answer is repeated under the same key, so it acts once. */
  const unanswered = useRef<{ body: string; key: string } | null>(null)

  async function post(event: OperatorEvent): Promise<EventAnswer> {
    const body = stringifyJson({ ...event, operator_id: operatorId(me) })
    if (unanswered.current?.body !== body) unanswered.current = { body, key: randomHex() }
    const headers = { 'content-type': 'application/json', 'idempotency-key': unanswered.current.key }
    const answer = await call<EventAnswer>(`${path}/events`, { method: 'POST', body, headers })
    unanswered.current = null
    return answer
  }

  /** An approval with no text releases whatever text the service holds, so it is checked that there still is none. */
  async function assertStillUnwritten(): Promise<void> {
    const { pending } = await call<DialogView>(path)
    if (pending?.draft == null) return
    throw new Error(
      t(
        'Nothing was sent: the draft has just been written. Read it first.',
        'Ничего не отправлено: черновик только что написан. Сначала прочитайте его.',
      ),
    )
  }

  function send(event: OperatorEvent, done?: Partial<Desk>): Promise<void> {
    return task.run(async () => {
      try {
        if (event.type === 'operator.approve' && event.text === undefined) await assertStillUnwritten()
        const { dialog } = await post(event)
        ownVersion.current = dialog.version
        // A draft that the operator's own event ended needs no notice.
        setDesk((now) => ({ ...reconcile({ ...now, ...done }, dialog.pending), lost: null }))
      } finally {
        await loaded.reload()
      }
    })
  }

  return {
    loaded,
    showEarlier: () => setCount(count + ENTRIES_AT_A_TIME),
    desk,
    change: (changes) => setDesk((now) => ({ ...now, ...changes })),
    task,
    send,
  }
}
