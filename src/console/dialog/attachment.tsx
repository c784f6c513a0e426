import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Media } from '../../contract/conversation.js'
import { Button } from '../ui/parts.js'
import { t, word } from '../words/language.js'

const KINDS = {
  picture: ['Photo', 'Фото'],
  sound: ['Audio', 'Аудио'],
  video: ['Video', 'Видео'],
  file: ['File', 'Файл'],
} as const

function kindOf({ type }: Media): keyof typeof KINDS {
  if (/^(?:photo|image|picture|sticker)/i.test(type ?? '')) return 'picture'
  if (/^(?:voice|audio|ptt)/i.test(type ?? '')) return 'sound'
  return /^video/i.test(type ?? '') ? 'video' : 'file'
}

function webAddress(written: string | null): URL | null {
  const url = written !== null && URL.canParse(written) ? new URL(written) : null
  return url && /^https?:$/.test(url.protocol) ? url : null
}

/** Its host would learn the operator's address, and when they read it, so nothing is fetched until they ask. */
export function Attachment({ media }: { media: Media }): VNode {
  const [state, setState] = useState<'closed' | 'open' | 'broken'>('closed')
  const kind = kindOf(media)
  const url = webAddress(media.url)
  const title = /^voice/i.test(media.type ?? '') ? t('Voice message', 'Голосовое сообщение') : word(KINDS, kind)
  const Player = kind === 'video' ? 'video' : 'audio'
  const onError = (): void => setState('broken')
  return (
    <div class="attachment">
      <div class="row">
        <strong>{title}</strong>
        {media.file_name && <bdi>{media.file_name}</bdi>}
        {url && kind !== 'file' && (
          <Button onClick={() => setState(state === 'open' ? 'closed' : 'open')}>
            {state === 'open'
              ? t('Hide', 'Скрыть')
              : kind === 'picture'
                ? t('Show', 'Показать')
                : t('Play', 'Включить')}
          </Button>
        )}
        {url && (
          <a href={url.href} target="_blank" rel="noopener noreferrer" title={url.href}>
            {t(`Open at ${url.host}`, `Открыть на ${url.host}`)}
          </a>
        )}
      </div>
      {!url && media.url && <small>{media.url}</small>}
      {url && state === 'open' && kind === 'picture' && (
        <img src={url.href} alt={media.caption ?? title} referrerpolicy="no-referrer" onError={onError} />
      )}
      {url && state === 'open' && kind !== 'picture' && <Player src={url.href} controls autoplay onError={onError} />}
      {state === 'broken' && (
        <small role="alert">
          {t('It did not load. The link may have expired.', 'Не загрузилось. Возможно, ссылка устарела.')}
        </small>
      )}
      {media.caption && <p dir="auto">{media.caption}</p>}
      {media.transcription && <q dir="auto">{media.transcription}</q>}
    </div>
  )
}
