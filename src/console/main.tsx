import { render } from 'preact'
import { App } from './shell/app.js'
import './styles/base.css'
import './styles/parts.css'
import './styles/shell.css'
import './styles/inbox.css'
import './styles/dialog.css'
import './styles/pages.css'
import './styles/action-plans.css'
import './styles/settings.css'
import './styles/connections.css'
import './styles/charts.css'

render(<App />, document.getElementById('app') as HTMLElement)
