import { exportChart } from '../../charts/export.js'
import { CHART_FORMATS, CHART_NAMES, type ChartFormat } from '../../charts/names.js'
import { ANY_KEY, type Route, route } from '../route.js'

const FORMATS: Record<ChartFormat, { mediaType: string; as: string }> = {
  json: { mediaType: 'application/json', as: 'an XState configuration' },
  js: { mediaType: 'text/javascript', as: 'code that Stately imports' },
  mmd: { mediaType: 'text/plain', as: 'a Mermaid state diagram' },
  svg: { mediaType: 'image/svg+xml', as: 'a picture' },
}

export const chartRoutes: Route[] = CHART_NAMES.flatMap((name) =>
  CHART_FORMATS.map((format) => {
    const { mediaType, as } = FORMATS[format]
    let text: Promise<string> | undefined
    return route({
      method: 'GET',
      path: `/v1/charts/${name}.${format}`,
      access: ANY_KEY,
      summary: `Export the ${name} chart as ${as}`,
      answer: mediaType,
      isSlow: true,
      async handle() {
        text ??= exportChart(name, format).catch((error) => {
          text = undefined
          throw error
        })
        return new Response(await text, { headers: { 'content-type': `${mediaType}; charset=utf-8` } })
      },
    })
  }),
)
