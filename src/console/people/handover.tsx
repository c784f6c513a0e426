// What is shown once, to be passed on: a person's sign-in link, or a program's key.
import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { Key, SignInLink } from '../../contract/keys.js'
import { useCell } from '../lib/cell.js'
import { serviceNowMs, tick } from '../lib/clock.js'
import { signInAddress } from '../shell/link-code.js'
import { Copyable } from '../ui/copyable.js'
import { Button, Notice } from '../ui/parts.js'
import { formatTime } from '../words/format.js'
import { t } from '../words/language.js'
import { QrCode } from './qr-code.js'
import { OnlyThisComputer } from './restart.js'

export type Given = { to: Key } & ({ link: SignInLink } | { secret: string })

const isLocal = (address: string): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname)

/** This page's own address comes first, since it is known to work, unless no other device can use it. */
function addressesFor({ addresses }: SignInLink): string[] {
  const own = new URL('.', location.href).href
  const others = [own, ...addresses.map((address) => address.replace(/\/*$/, '/'))].filter((each) => !isLocal(each))
  return others.length > 0 ? [...new Set(others)] : [own]
}

function LinkToPass({ link, to }: { link: SignInLink; to: Key }): VNode {
  useCell(tick)
  const addresses = addressesFor(link)
  const [address, setAddress] = useState(addresses[0] as string)
  const url = signInAddress(address, link.code)
  const until = formatTime(link.expires_at)
  if (Date.parse(link.expires_at) <= serviceNowMs())
    return (
      <Notice tone="warn">{t('This link has expired. Make a new one.', 'Срок ссылки истёк. Создайте новую.')}</Notice>
    )
  return (
    <div class="sign-in-link">
      {!isLocal(address) && <QrCode text={url} label={t('The link as a QR code', 'Ссылка в виде QR-кода')} />}
      <div>
        <p>
          {!isLocal(address) &&
            t(
              'Have them point a phone’s camera at the code, or send them the link. ',
              'Пусть наведут камеру телефона на код, или отправьте ссылку. ',
            )}
          {t(
            `It works once, until ${until}. Whoever uses it is signed in as “${to.name}”.`,
            `Ссылка работает один раз, до ${until}. Кто ею воспользуется, войдёт как «${to.name}».`,
          )}
        </p>
        <Copyable label={t('Sign-in link', 'Ссылка для входа')} text={url} />
        {addresses.length > 1 && (
          <label class="field">
            {t('If it does not open, try another address', 'Если не открывается, попробуйте другой адрес')}
            <select value={address} onChange={(event) => setAddress(event.currentTarget.value)}>
              {addresses.map((each) => (
                <option key={each}>{each}</option>
              ))}
            </select>
          </label>
        )}
        {isLocal(address) ? (
          <OnlyThisComputer />
        ) : (
          address.startsWith('http:') && (
            <small>
              {t(
                'The phone must be on a network that reaches this address, such as the same Wi-Fi. The connection is not encrypted, so use only a network that you trust.',
                'Телефон должен быть в сети, где доступен этот адрес, например в том же Wi-Fi. Соединение не шифруется, поэтому пользуйтесь только сетью, которой доверяете.',
              )}
            </small>
          )
        )}
      </div>
    </div>
  )
}

function KeyToPass({ secret }: { secret: string }): ComponentChildren {
  return (
    <>
      <p>
        {t(
          'Copy it into the program now. It is not shown again.',
          'Скопируйте его в программу сейчас. Больше он не покажется.',
        )}
      </p>
      <Copyable label={t('Access key', 'Ключ доступа')} text={secret} />
    </>
  )
}

export function Handover({ given, onClose }: { given: Given; onClose(): void }): VNode {
  const frame = useRef<HTMLElement>(null)
  useEffect(() => frame.current?.focus(), [given])
  const { name } = given.to
  const title =
    'link' in given ? t(`A link for “${name}”`, `Ссылка: ${name}`) : t(`The key for “${name}”`, `Ключ: ${name}`)
  return (
    <section ref={frame} class="card handover" aria-label={title} tabIndex={-1}>
      <header class="row spread">
        <h2>{title}</h2>
        <Button look="quiet" icon="cross" label={t('Close', 'Закрыть')} onClick={onClose} />
      </header>
      {'link' in given ? <LinkToPass key={given.link.code} {...given} /> : <KeyToPass secret={given.secret} />}
    </section>
  )
}
