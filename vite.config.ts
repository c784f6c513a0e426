import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { defineConfig, type Plugin } from 'vite'

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

/** Swagger UI is copied rather than bundled, so Vite's own list of licences lacks its notices. */
function swaggerLicence(): Plugin {
  return {
    name: 'swagger-licence',
    generateBundle() {
      const source = ['LICENSE', 'NOTICE', 'swagger-ui-bundle.js.LICENSE.txt']
        .map((name) => readFileSync(at(`node_modules/swagger-ui-dist/${name}`), 'utf8'))
        .join('\n\n')
      this.emitFile({ type: 'asset', fileName: 'swagger-ui.LICENSE.txt', source })
    },
  }
}

export default defineConfig({
  root: at('src/console'),
  // Relative, so that the console also works behind a proxy that adds a path prefix.
  base: './',
  logLevel: 'warn',
  plugins: [swaggerLicence()],
  build: {
    outDir: at('dist/console'),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    license: { fileName: 'LICENSES.md' },
    rolldownOptions: { input: [at('src/console/index.html'), at('src/console/docs.html')] },
  },
})
