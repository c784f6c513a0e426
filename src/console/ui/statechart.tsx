import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { isRecord } from '../../contract/json.js'
import { request } from '../api/http.js'
import { useLoad } from '../lib/use-load.js'
import { t } from '../words/language.js'
import { Await, Button, Notice, Segments } from './parts.js'

export const ZOOMS = { fit: ['Fit', 'Целиком'], full: ['Full size', 'Крупно'] } as const

/** The dotted path of every active state, parents included. */
function activePaths(value: unknown, prefix = ''): string[] {
  if (typeof value === 'string') return [prefix + value]
  return Object.entries(isRecord(value) ? value : {}).flatMap(([name, child]) => [
    prefix + name,
    ...activePaths(child, `${prefix}${name}.`),
  ])
}

export function innermostPaths(value: unknown): string[] {
  const active = activePaths(value)
  return active.filter((path) => !active.some((other) => other.startsWith(`${path}.`)))
}

async function readChart(file: string): Promise<string> {
  return (await request(`v1/charts/${file}`)).text()
}

interface DrawingProps {
  svg: string
  state: unknown
  zoom: string
  /** The region that has just been closed, which gets the focus back. */
  focused?: string | null
  onOpen?: (region: string) => void
}

function makeRegionsButtons(picture: Element, onOpen: (region: string) => void): void {
  for (const node of picture.querySelectorAll<SVGElement>('[data-region]')) {
    const region = node.dataset.region ?? ''
    // A screen reader skips whatever is inside an image.
    picture.setAttribute('role', 'group')
    node.setAttribute('role', 'button')
    node.setAttribute('tabindex', '0')
    // Its name is the text on it, which begins with the region's own.
    node.setAttribute('aria-description', t('Opens in detail', 'Открывает подробно'))
    node.addEventListener('click', () => onOpen(region))
    node.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return
      event.preventDefault()
      onOpen(region)
    })
  }
}

function Drawing({ svg, state, zoom, focused, onOpen }: DrawingProps): VNode {
  const frame = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement
    frame.current?.replaceChildren(picture)
    if (onOpen) makeRegionsButtons(picture, onOpen)
    if (focused) picture.querySelector<SVGElement>(`[data-region="${focused}"]`)?.focus()
  }, [svg])
  useLayoutEffect(() => {
    const [active, innermost] = [activePaths(state), innermostPaths(state)]
    for (const node of frame.current?.querySelectorAll<SVGElement>('[data-state]') ?? []) {
      const path = node.dataset.state ?? ''
      node.classList.toggle('active', active.includes(path))
      node.classList.toggle('innermost', innermost.includes(path))
    }
  }, [svg, state])
  return <figure class="statechart" data-zoom={zoom} ref={frame} aria-label={t('Statechart', 'Схема состояний')} />
}

interface RegionProps extends Pick<DrawingProps, 'state' | 'zoom'> {
  file: string
  onClose: () => void
}

function RegionDetail({ file, state, zoom, onClose }: RegionProps): VNode {
  const picture = useLoad(() => readChart(file), [], file)
  const bar = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => bar.current?.querySelector('button')?.focus(), [])
  return (
    <>
      <div class="row" ref={bar}>
        <Button icon="left" onClick={onClose}>
          {t('Back to the overview', 'Назад к обзору')}
        </Button>
      </div>
      <Await loaded={picture}>{(svg) => <Drawing svg={svg} state={state} zoom={zoom} />}</Await>
    </>
  )
}

export function Statechart({ name, state }: { name: string; state?: unknown }): VNode {
  const chart = useLoad(() => Promise.all([readChart(`${name}.svg`), readChart(`${name}.js`)]), [name])
  const [zoom, setZoom] = useState('fit')
  const [region, setRegion] = useState<{ name: string; isOpen: boolean } | null>(null)
  const [copy, setCopy] = useState<'done' | 'by_hand' | null>(null)

  // A page that is served over plain HTTP has no clipboard.
  async function copyCode(code: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(code)
      setCopy('done')
    } catch {
      setCopy('by_hand')
    }
  }

  return (
    <Await loaded={chart}>
      {([svg, code]) => (
        <>
          <div class="row spread">
            <Segments label={t('Zoom', 'Масштаб')} options={ZOOMS} value={zoom} onChange={setZoom} />
            {name === 'dialog' && !region?.isOpen && (
              <span class="muted">
                {t('Choose a region to see it in detail.', 'Выберите область, чтобы открыть её подробно.')}
              </span>
            )}
            <Button icon="copy" onClick={() => copyCode(code)}>
              {t('Copy for Stately', 'Копировать для Stately')}
            </Button>
          </div>
          {copy === 'done' && (
            <Notice tone="good">
              {t(
                'Copied. In Stately, choose “Import from code” and paste.',
                'Скопировано. В Stately выберите «Import from code» и вставьте.',
              )}
            </Notice>
          )}
          {copy === 'by_hand' && (
            <label class="field">
              {t(
                'The browser blocked the clipboard. Copy the code from here.',
                'Браузер не дал доступ к буферу обмена. Скопируйте код отсюда.',
              )}
              <textarea class="mono" rows={6} readOnly value={code} onFocus={(event) => event.currentTarget.select()} />
            </label>
          )}
          {region?.isOpen ? (
            <RegionDetail
              file={`${name}/${region.name}.svg`}
              state={state}
              zoom={zoom}
              onClose={() => setRegion({ ...region, isOpen: false })}
            />
          ) : (
            <Drawing
              svg={svg}
              state={state}
              zoom={zoom}
              focused={region?.name ?? null}
              onOpen={(opened) => setRegion({ name: opened, isOpen: true })}
            />
          )}
        </>
      )}
    </Await>
  )
}
