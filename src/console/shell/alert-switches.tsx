import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useCell } from '../lib/cell.js'
import { t } from '../words/language.js'
import { chime, mayNotify, notifies, sounds } from './alerts.js'

export function AlertSwitches(): VNode {
  const [wantsNotices, wantsSound] = [useCell(notifies) === 'on', useCell(sounds) === 'on']
  const [asked, setAsked] = useState<'no' | 'asking' | 'answered'>('no')

  async function switchNotices(isOn: boolean): Promise<void> {
    notifies.set(isOn ? 'on' : 'off')
    setAsked('asking')
    if (isOn && 'Notification' in window) await Notification.requestPermission()
    setAsked('answered')
  }

  function switchSound(isOn: boolean): void {
    sounds.set(isOn ? 'on' : 'off')
    if (isOn) chime()
  }

  return (
    <fieldset class="alert-switches">
      <legend>{t('When I am in another tab', 'Когда я в другой вкладке')}</legend>
      <label class="row">
        <input
          type="checkbox"
          checked={wantsNotices}
          onChange={(event) => switchNotices(event.currentTarget.checked)}
        />
        {t('Notify me', 'Уведомлять')}
      </label>
      {wantsNotices && asked !== 'asking' && !mayNotify() && (
        <small class="error" role="alert">
          {t(
            'The browser blocks notifications. They need HTTPS and this site’s permission.',
            'Браузер блокирует уведомления. Нужны HTTPS и разрешение для сайта.',
          )}
        </small>
      )}
      <label class="row">
        <input type="checkbox" checked={wantsSound} onChange={(event) => switchSound(event.currentTarget.checked)} />
        {t('Play a sound', 'Подавать звук')}
      </label>
    </fieldset>
  )
}
