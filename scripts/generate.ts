// Writes the files that are made from the source. With --check it only says which are stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { DIALOG_REGIONS, exportChart, exportRegion } from '../src/charts/export.js'
import { CHART_NAMES } from '../src/charts/names.js'
import { publishedSchemas } from '../src/http/json-schemas.js'
import { packageFile } from '../src/package-files.js'

const files = new Map<string, string>()
for (const [name, schema] of publishedSchemas()) files.set(`schemas/${name}`, `${JSON.stringify(schema, null, 2)}\n`)
for (const name of CHART_NAMES) files.set(`docs/images/${name}-chart.svg`, await exportChart(name, 'svg'))
for (const region of DIALOG_REGIONS) files.set(`docs/images/dialog-${region}.svg`, await exportRegion(region))

for (const [name, text] of files) {
  const path = packageFile(name)
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue
  if (process.argv.includes('--check')) {
    console.error(`${name} is stale: run npm run generate`)
    process.exitCode = 1
  } else {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
}
