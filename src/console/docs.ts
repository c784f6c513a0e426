import 'swagger-ui-dist/swagger-ui.css'
import bundleUrl from 'swagger-ui-dist/swagger-ui-bundle.js?url'

declare const SwaggerUIBundle: (options: Record<string, unknown>) => void

// The bundle is already minified, so the build only copies it.
const script = document.createElement('script')
script.src = bundleUrl
script.onload = (): void => {
  SwaggerUIBundle({ url: 'openapi.json', dom_id: '#reference', validatorUrl: null, deepLinking: true })
}
document.head.append(script)
