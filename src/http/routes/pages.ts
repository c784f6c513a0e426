import type { Route } from '../route.js'

export const pageRoutes: Route[] = []
