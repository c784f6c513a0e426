import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { PageFrame, Segments } from '../ui/parts.js'
import { Statechart } from '../ui/statechart.js'
import { t } from '../words/language.js'

const CHARTS = { dialog: ['Dialog', 'Диалог'], authoring: ['Action plan authoring', 'Создание плана'] } as const

export function ChartsPage(): VNode {
  const [name, setName] = useState('dialog')
  return (
    <PageFrame
      title={t('Statecharts', 'Схемы состояний')}
      lead={t(
        'Drawn from the running machines. Open a dialog to see its own states lit.',
        'Построены по работающим автоматам. Откройте диалог, чтобы увидеть его состояния.',
      )}
      tools={<Segments label={t('Chart', 'Схема')} options={CHARTS} value={name} onChange={setName} />}
    >
      <Statechart key={name} name={name} />
    </PageFrame>
  )
}
