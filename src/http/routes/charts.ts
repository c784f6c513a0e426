import { DIALOG_REGIONS, exportChart, exportRegion } from '../../charts/export.js'
import { CHART_FORMATS, CHART_NAMES, type ChartFormat } from '../../charts/names.js'
import { ANY_KEY, type Route, route } from '../route.js'

const FORMATS: Record<ChartFormat, { mediaType: string; as: string }> = {
  json: { mediaType: 'application/json', as: 'an XState configuration' },
  js: { mediaType: 'text/javascript', as: 'code that Stately imports' },
  mmd: { mediaType: 'text/plain', as: 'a Mermaid state diagram' },
  svg: { mediaType: 'image/svg+xml', as: 'a picture' },
}

/** The chart never changes while the service runs, so each file is made once. */
function fileRoute(file: string, format: ChartFormat, summary: string, write: () => Promise<string>): Route {
  const { mediaType } = FORMATS[format]
  let text: Promise<string> | undefined
  return route({
    method: 'GET',
    path: `/v1/charts/${file}.${format}`,
    access: ANY_KEY,
    summary,
    answer: mediaType,
    isSlow: true,
    async handle() {
      text ??= write().catch((error) => {
        text = undefined
        throw error
      })
      return new Response(await text, { headers: { 'content-type': `${mediaType}; charset=utf-8` } })
    },
  })
}

export const chartRoutes: Route[] = [
  ...CHART_NAMES.flatMap((name) =>
    CHART_FORMATS.map((format) =>
      fileRoute(name, format, `Export the ${name} chart as ${FORMATS[format].as}`, () => exportChart(name, format)),
    ),
  ),
  ...DIALOG_REGIONS.map((region) =>
    fileRoute(`dialog/${region}`, 'svg', `Draw the dialog chart's ${region} in detail`, () => exportRegion(region)),
  ),
]
