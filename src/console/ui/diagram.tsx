import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useLoad } from '../lib/use-load.js'
import { t } from '../words/language.js'
import { Await, Segments } from './parts.js'
import { ZOOMS } from './statechart.js'

/** As an image the drawing can run no script, and its own styles need no exception in the page's policy. */
async function draw(source: string): Promise<string> {
  const { default: mermaid } = await import('mermaid/slim')
  // The one kind of diagram that action plans use. The rest would double the size and time of the build.
  await mermaid.registerPlugins([{ id: 'sequence', loader: () => import('@mermaid-js/diagram-sequence') }])
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    theme: 'neutral',
    sequence: { useMaxWidth: false },
  })
  const { svg } = await mermaid.render('diagram', source)
  return `data:image/svg+xml,${encodeURIComponent(svg)}`
}

export function Diagram({ source }: { source: string }): VNode {
  const image = useLoad(() => draw(source), [source])
  const [zoom, setZoom] = useState('fit')
  return (
    <Await loaded={image}>
      {(url) => (
        <>
          <Segments label={t('Zoom', 'Масштаб')} options={ZOOMS} value={zoom} onChange={setZoom} />
          <figure class="diagram" data-zoom={zoom}>
            <img src={url} alt={t('Sequence diagram of the agents', 'Диаграмма последовательности агентов')} />
          </figure>
        </>
      )}
    </Await>
  )
}
