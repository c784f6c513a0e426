import type { TenantHealth } from '../../contract/health.js'
import type { Key } from '../../contract/keys.js'
import { reaches } from '../people/keys.js'
import type { Me } from '../shell/session.js'
import { type Phrase, t } from '../words/language.js'
import { APPROVALS, approvalOf, hasFinerRules } from './approval.js'
import type { Saved } from './saved.js'

export interface Facts extends Saved {
  me: Me
  tenant: string
  /** The last reading failed, so these are old. */
  isStale: boolean
  health: TenantHealth
  keys: Key[]
}

export interface StepProps {
  facts: Facts
  reload(): Promise<void>
  /** The address of the next step. */
  next: string
}

export interface Standing {
  isDone: boolean
  /** What is saved, in a few words. */
  note?: string
}

const OPEN: Standing = { isDone: false }
const done = (note: string): Standing => ({ isDone: true, note })
const unfinished = (note: string): Standing => ({ isDone: false, note })

function connected({ health: { sending, failing } }: Facts): Standing {
  const { channels, executor, has_model: hasModel } = sending
  if (failing.length > 0) return unfinished(t('One is failing', 'Есть сбой'))
  if (channels.length > 0 && !hasModel) return unfinished(t('No model yet', 'Ещё нет модели'))
  if (channels.length > 0) return done(t('Channel and model', 'Канал и модель'))
  if (executor) return done(t('An executor', 'Исполнитель'))
  return hasModel ? unfinished(t('No channel yet', 'Ещё нет канала')) : OPEN
}

function approving({ isShopSaved, settings }: Facts): Standing {
  if (!isShopSaved) return OPEN
  const title: Phrase = APPROVALS[approvalOf(settings)].title
  return done(hasFinerRules(settings) ? t('Your own rules', 'Свои правила') : t(...title))
}

function invited({ me, keys, tenant }: Facts): Standing {
  if (me.name === null) return unfinished(t('Sign-in is off', 'Вход выключен'))
  const people = keys.filter((key) => key.role !== 'pipeline' && !key.is_current && reaches(key, tenant))
  const arrived = people.filter((key) => key.last_used_at !== null)
  if (arrived.length > 0) return done(arrived.map((key) => key.name).join(', '))
  return people.length > 0 ? unfinished(t('Nobody has signed in yet', 'Ещё никто не вошёл')) : OPEN
}

export const STEPS = {
  shop: {
    title: ['Name the shop', 'Название магазина'],
    standing: ({ isShopSaved, tenant }) => (isShopSaved ? done(tenant) : OPEN),
  },
  connect: { title: ['Connect it', 'Подключения'], standing: connected },
  knowledge: {
    title: ['What the bot knows', 'Что знает бот'],
    standing: ({ settings }) => (settings.bot.knowledge ? done(t('Saved', 'Сохранено')) : OPEN),
  },
  approval: { title: ['What needs approval', 'Что нужно одобрять'], standing: approving },
  try: {
    title: ['Try it', 'Проба'],
    standing: ({ hasDialogs }) =>
      hasDialogs
        ? done(t('A message has come', 'Есть сообщение'))
        : unfinished(t('No real message yet', 'Сообщений ещё нет')),
  },
  invite: { title: ['Invite an operator', 'Пригласить оператора'], standing: invited },
} satisfies Record<string, { title: Phrase; standing(facts: Facts): Standing }>

export type StepId = keyof typeof STEPS
export const STEP_IDS = Object.keys(STEPS) as StepId[]
