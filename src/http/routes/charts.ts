import type { Route } from '../route.js'

export const chartRoutes: Route[] = []
