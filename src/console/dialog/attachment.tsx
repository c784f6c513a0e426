import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Media } from '../../contract/conversation.js'
import { Button } from '../ui/parts.js'
import { t, word } from '../words/language.js'
import { describeError } from '../words/problems.js'
import { type HeldFile, isHeld, useHeldFile } from './use-held-file.js'

const KINDS = {
  picture: ['Photo', 'Фото'],
  sound: ['Audio', 'Аудио'],
  video: ['Video', 'Видео'],
  file: ['File', 'Файл'],
} as const
const TAGS = { picture: 'image', sound: 'audio', video: 'video', file: null } as const

function kindOf({ type }: Media): keyof typeof KINDS {
  if (/^(?:photo|image|picture|sticker)/i.test(type ?? '')) return 'picture'
  if (/^(?:voice|audio|ptt)/i.test(type ?? '')) return 'sound'
  return /^video/i.test(type ?? '') ? 'video' : 'file'
}

function webAddress(written: string | null): URL | null {
  const url = written !== null && URL.canParse(written) ? new URL(written) : null
  return url && /^https?:$/.test(url.protocol) ? url : null
}

function titleOf(media: Media): string {
  return /^voice/i.test(media.type ?? '') ? t('Voice message', 'Голосовое сообщение') : word(KINDS, kindOf(media))
}

function toggleLabel(media: Media, isOpen: boolean): string {
  if (isOpen) return t('Hide', 'Скрыть')
  return kindOf(media) === 'picture' ? t('Show', 'Показать') : t('Play', 'Включить')
}

function Heading({ media, children }: { media: Media; children: ComponentChildren }): VNode {
  return (
    <div class="row">
      <strong>{titleOf(media)}</strong>
      {media.file_name && <bdi>{media.file_name}</bdi>}
      {children}
    </div>
  )
}

function Inline({ media, url, shownAs: Tag, onError }: HeldFile & { media: Media; onError(): void }): VNode | null {
  if (Tag === 'image')
    return <img src={url} alt={media.caption ?? titleOf(media)} referrerpolicy="no-referrer" onError={onError} />
  return Tag && <Tag src={url} controls autoplay onError={onError} />
}

/** Its host would learn the operator's address, and when they read it, so nothing is fetched until they ask. */
function Linked({ media }: { media: Media }): VNode {
  const [state, setState] = useState<'closed' | 'open' | 'broken'>('closed')
  const shownAs = TAGS[kindOf(media)]
  const url = webAddress(media.url)
  return (
    <>
      <Heading media={media}>
        {url && shownAs && (
          <Button onClick={() => setState(state === 'open' ? 'closed' : 'open')}>
            {toggleLabel(media, state === 'open')}
          </Button>
        )}
        {url && (
          <a href={url.href} target="_blank" rel="noopener noreferrer" title={url.href}>
            {t(`Open at ${url.host}`, `Открыть на ${url.host}`)}
          </a>
        )}
      </Heading>
      {!url && media.url && <small>{media.url}</small>}
      {url && state === 'open' && (
        <Inline media={media} url={url.href} shownAs={shownAs} onError={() => setState('broken')} />
      )}
      {state === 'broken' && (
        <small role="alert">
          {t('It did not load. The link may have expired.', 'Не загрузилось. Возможно, ссылка устарела.')}
        </small>
      )}
    </>
  )
}

/** The message's own word for its type only chooses the button. What is shown follows from what the service answers. */
function Held({ media, path }: { media: Media; path: string }): VNode {
  const { isBusy, error, use } = useHeldFile(path)
  const [shown, setShown] = useState<HeldFile | null>(null)
  const [isShowable, setShowable] = useState(true)
  const download = ({ url }: HeldFile): void =>
    Object.assign(document.createElement('a'), { href: url, download: media.file_name ?? titleOf(media) }).click()
  const show = (file: HeldFile): void => (file.shownAs ? setShown(file) : setShowable(false))
  return (
    <>
      <Heading media={media}>
        {kindOf(media) !== 'file' && isShowable && (
          <Button onClick={() => (shown ? setShown(null) : use(show))}>{toggleLabel(media, shown !== null)}</Button>
        )}
        <Button onClick={() => use(download)}>{t('Download', 'Скачать')}</Button>
        {isBusy && <small role="status">{t('Loading…', 'Загрузка…')}</small>}
      </Heading>
      {shown && isShowable && <Inline media={media} {...shown} onError={() => setShowable(false)} />}
      {!isShowable && (
        <small role="alert">
          {t('It cannot be opened here. Download it.', 'Здесь это не открыть. Скачайте файл.')}
        </small>
      )}
      {Boolean(error) && (
        <small role="alert">
          {t('It did not load.', 'Не загрузилось.')} {describeError(error)}
        </small>
      )}
    </>
  )
}

export function Attachment({ media }: { media: Media }): VNode {
  return (
    <div class="attachment">
      {isHeld(media.url) ? <Held key={media.url} media={media} path={media.url} /> : <Linked media={media} />}
      {media.caption && <p dir="auto">{media.caption}</p>}
      {media.transcription && <q dir="auto">{media.transcription}</q>}
    </div>
  )
}
