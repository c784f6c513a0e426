import type { Glossary } from '../words/language.js'

/** By the number of days. */
export const PERIODS: Glossary = { 1: ['24 hours', 'Сутки'], 7: ['7 days', '7 дней'], 30: ['30 days', '30 дней'] }
