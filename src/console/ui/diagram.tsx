import type { Mermaid } from 'mermaid/slim'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { Cell, useCell } from '../lib/cell.js'
import { useLoad } from '../lib/use-load.js'
import { t } from '../words/language.js'
import { Await, Segments } from './parts.js'
import { ZOOMS } from './statechart.js'

const FONT_PX = 16
/** Fit stops shrinking here, and the rest scrolls. */
const SMALLEST_FONT_PX = 11.5

/** Mermaid's colours, by the console's. */
const COLOURS = {
  '--surface': ['background'],
  '--ink': ['actorTextColor', 'signalTextColor', 'noteTextColor', 'textColor'],
  '--muted': ['signalColor'],
  '--accent': ['actorBorder'],
  '--accent-soft': ['actorBkg'],
  '--sunken': ['noteBkgColor'],
  '--line-strong': ['actorLineColor', 'noteBorderColor'],
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
/** Counts the changes of theme, whether the console's or the system's. */
const themeChanges = new Cell(0)
const noteThemeChange = (): void => themeChanges.set(themeChanges.value + 1)
systemIsDark.addEventListener('change', noteThemeChange)
new MutationObserver(noteThemeChange).observe(document.documentElement, { attributeFilter: ['data-theme'] })

/** An image cannot see the page's variables, and only an element resolves `light-dark()`. */
function currentColours(): Record<string, string> {
  const probe = document.body.appendChild(document.createElement('i'))
  const colours = Object.entries(COLOURS).flatMap(([variable, names]) => {
    probe.style.color = `var(${variable})`
    const { color } = getComputedStyle(probe)
    return names.map((name) => [name, color])
  })
  probe.remove()
  return Object.fromEntries(colours)
}

/** One for each drawing, since a Mermaid refuses a plugin that it already has. */
async function newMermaid(): Promise<Mermaid> {
  const mermaid = (await import('mermaid/slim')).createMermaid()
  // The one kind of diagram that action plans use. The rest would double the size and time of the build.
  await mermaid.registerPlugins([{ id: 'sequence', loader: () => import('@mermaid-js/diagram-sequence') }])
  return mermaid
}

/** As an image the drawing can run no script, and its own styles need no exception in the page's policy. */
async function draw(source: string): Promise<{ url: string; width: number }> {
  const mermaid = await newMermaid()
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    theme: 'base',
    look: 'classic',
    fontSize: FONT_PX,
    themeVariables: currentColours(),
    sequence: { useMaxWidth: false, width: 70, height: 40, actorMargin: 8, diagramMarginX: 4, wrapPadding: 6 },
  })
  const { svg } = await mermaid.render('diagram', source)
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`
  await image.decode()
  return { url: image.src, width: image.naturalWidth }
}

/** Whether the element scrolls sideways. A phone shows no scrollbar to say so. */
function useIsCut(element: HTMLElement | null): boolean {
  const [isCut, setIsCut] = useState(false)
  useEffect(() => {
    if (!element) return
    const observer = new ResizeObserver(() => setIsCut(element.scrollWidth > element.clientWidth))
    for (const box of [element, ...element.children]) observer.observe(box)
    return () => observer.disconnect()
  }, [element])
  return isCut
}

export function Diagram({ source }: { source: string }): VNode {
  const image = useLoad(() => draw(source), [useCell(themeChanges)], source)
  const [zoom, setZoom] = useState('fit')
  const [figure, setFigure] = useState<HTMLElement | null>(null)
  const isCut = useIsCut(figure)
  return (
    <Await loaded={image}>
      {({ url, width }) => (
        <>
          <Segments label={t('Zoom', 'Масштаб')} options={ZOOMS} value={zoom} onChange={setZoom} />
          {isCut && (
            <p class="muted">{t('Scroll sideways to see the rest →', 'Прокрутите вбок, чтобы увидеть остальное →')}</p>
          )}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
          <figure ref={setFigure} class="diagram" data-zoom={zoom} tabIndex={0} aria-label={t('Diagram', 'Диаграмма')}>
            <img
              src={url}
              alt={t('Sequence diagram of the agents', 'Диаграмма последовательности агентов')}
              style={{ minWidth: `${Math.ceil((width * SMALLEST_FONT_PX) / FONT_PX)}px` }}
            />
          </figure>
        </>
      )}
    </Await>
  )
}
