export const CHART_NAMES = ['dialog', 'authoring'] as const
export const CHART_FORMATS = ['json', 'js', 'mmd', 'svg'] as const

export type ChartName = (typeof CHART_NAMES)[number]
export type ChartFormat = (typeof CHART_FORMATS)[number]
