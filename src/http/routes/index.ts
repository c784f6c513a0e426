import type { Route } from '../route.js'
import { actionPlanRoutes } from './action-plans.js'
import { chartRoutes } from './charts.js'
import { connectionRoutes } from './connections.js'
import { deliveryRoutes } from './deliveries.js'
import { dialogRoutes } from './dialogs.js'
import { escalationRoutes } from './escalations.js'
import { eventRoutes } from './events.js'
import { healthRoutes } from './health.js'
import { inboxRoutes } from './inbox.js'
import { insightRoutes } from './insights.js'
import { keyRoutes } from './keys.js'
import { messageRoutes } from './messages.js'
import { operationRoutes } from './operations.js'
import { pageRoutes } from './pages.js'
import { playgroundRoutes } from './playground.js'
import { referenceRoutes } from './reference.js'
import { settingsRoutes } from './settings.js'
import { signInRoutes } from './sign-in.js'
import { streamRoutes } from './stream.js'
import { workerRoutes } from './workers.js'

export const ROUTES: readonly Route[] = [
  ...messageRoutes,
  ...workerRoutes,
  ...inboxRoutes,
  ...dialogRoutes,
  ...eventRoutes,
  ...streamRoutes,
  ...deliveryRoutes,
  ...healthRoutes,
  ...settingsRoutes,
  ...connectionRoutes,
  ...insightRoutes,
  ...playgroundRoutes,
  ...escalationRoutes,
  ...actionPlanRoutes,
  ...chartRoutes,
  ...keyRoutes,
  ...signInRoutes,
  ...operationRoutes,
  ...referenceRoutes(() => ROUTES),
  ...pageRoutes,
]
