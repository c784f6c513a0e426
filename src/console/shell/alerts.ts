// Calls an operator who is looking elsewhere, when a dialog begins to need them.
import { useEffect, useRef } from 'preact/hooks'
import type { DialogView, Inbox } from '../../contract/answers.js'
import { connection, erased, streamed } from '../api/live.js'
import { serviceNowMs } from '../lib/clock.js'
import { link } from '../lib/route.js'
import { preference } from '../lib/storage.js'
import { describeNeed, lastWords, nameOf } from '../words/inbox.js'
import { t } from '../words/language.js'

const CHIME_HZ = [660, 880]
const NOTE_SECONDS = 0.15
const MIN_CHIME_GAP_MS = 2000
/** The service's time is known only this closely. */
const CLOCK_ERROR_MS = 2000

export const notifies = preference('notify', 'off')
export const sounds = preference('sound', 'off')

let audio: AudioContext | undefined
let lastChimeMs = Number.NEGATIVE_INFINITY

export function chime(): void {
  audio ??= new AudioContext()
  void audio.resume()
  for (const [index, frequency] of CHIME_HZ.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS
    const end = start + 2 * NOTE_SECONDS
    const volume = new GainNode(audio, { gain: 0 })
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, end)
    const note = new OscillatorNode(audio, { frequency })
    note.connect(volume).connect(audio.destination)
    note.start(start)
    note.stop(end)
  }
}

export function mayNotify(): boolean {
  return 'Notification' in window && Notification.permission === 'granted'
}

/** By address. They hold clients' words, so they go with the page. */
const onScreen = new Map<string, Notification>()
addEventListener('pagehide', () => {
  for (const notification of onScreen.values()) notification.close()
})

function withdraw(address: string): void {
  onScreen.get(address)?.close()
  onScreen.delete(address)
}

function callOperator(title: string, body: string, address: string): void {
  if (document.hasFocus()) return
  if (sounds.value === 'on' && performance.now() - lastChimeMs > MIN_CHIME_GAP_MS) {
    lastChimeMs = performance.now()
    chime()
  }
  if (notifies.value !== 'on' || !mayNotify()) return
  try {
    // With the tag, several tabs show one notification between them.
    const notification = new Notification(title, { body, tag: address, silent: true })
    notification.onclick = () => {
      focus()
      location.assign(address)
      withdraw(address)
    }
    onScreen.set(address, notification)
  } catch {
    // A phone's browser grants the permission, and then notifies only from a service worker.
  }
}

/** Listens for a need that begins, and for a client who writes again while they wait. */
function watchDialogs(operator: string): () => void {
  const startMs = serviceNowMs() - CLOCK_ERROR_MS
  const toldMs = new Map<string, number>()
  return streamed.subscribe((view: DialogView | null) => {
    if (!view) return
    const address = link(view.tenant_id, 'inbox', view.dialog_id)
    const need = view.needs.findLast(({ kind }) => kind !== 'delivery')
    if (!need) {
      toldMs.delete(address)
      return withdraw(address)
    }
    const newsMs = Math.max(Date.parse(need.since), Date.parse(view.last_message?.at ?? need.since))
    if (newsMs <= (toldMs.get(address) ?? startMs)) return
    toldMs.set(address, newsMs)
    if ((view.assignee ?? operator) !== operator) return
    callOperator(`${nameOf(view)} · ${describeNeed(need, view)}`, lastWords(view), address)
  })
}

export function useAlerts(tenant: string, operator: string, inbox: Inbox | undefined): void {
  useEffect(() => watchDialogs(operator), [operator])
  useEffect(() => erased.subscribe((id) => withdraw(link(tenant, 'inbox', id))), [tenant])

  // Only the counts tell of a failing delivery, and of what began while the stream was down.
  const last = useRef({ needs: inbox?.needs, wasLost: false })
  useEffect(() => connection.subscribe((status) => (last.current.wasLost ||= status === 'lost')), [])
  useEffect(() => {
    const { needs: before, wasLost } = last.current
    last.current = { needs: inbox?.needs, wasLost: connection.value === 'lost' }
    if (!before || !inbox) return
    const { any, delivery } = inbox.needs
    const body = t(`Dialogs that need a person: ${any}`, `Диалогов, которым нужен человек: ${any}`)
    if (delivery > before.delivery) callOperator(t('Delivery is failing', 'Сбой доставки'), body, link(tenant, 'inbox'))
    else if (wasLost && any > before.any)
      callOperator(t('Clients are waiting', 'Клиенты ждут'), body, link(tenant, 'inbox'))
  }, [inbox])
}
