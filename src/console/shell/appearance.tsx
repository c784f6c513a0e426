import type { VNode } from 'preact'
import logo from '../logo.svg'
import { Select } from '../ui/parts.js'
import { language, t } from '../words/language.js'
import { theme } from './session.js'

const LANGUAGES = { en: ['English', 'English'], ru: ['Русский', 'Русский'] } as const
const THEMES = { system: ['System', 'Авто'], light: ['Light', 'Светлая'], dark: ['Dark', 'Тёмная'] } as const

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src={logo} alt="" width="26" height="26" />
      dialog-planner
    </span>
  )
}

export function Appearance(): VNode {
  return (
    <div class="appearance">
      <Select
        label={t('Language', 'Язык')}
        options={LANGUAGES}
        value={language.value}
        onChange={(code) => language.set(code)}
      />
      <Select label={t('Theme', 'Тема')} options={THEMES} value={theme.value} onChange={(code) => theme.set(code)} />
    </div>
  )
}
