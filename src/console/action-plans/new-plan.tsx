import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { link, place } from '../lib/route.js'
import { useTask } from '../lib/use-load.js'
import { Button, Card, Failure, Segments } from '../ui/parts.js'
import { t } from '../words/language.js'
import { DocumentForm } from './document-form.js'
import { NoModel } from './labels.js'
import { findPlan } from './requests.js'
import { TextBox } from './text-box.js'
import { useKept } from './use-kept.js'
import { useMessage } from './use-message.js'

const WAYS = { describe: ['Describe it', 'Описать словами'], document: ['Use a document', 'Из документа'] } as const

function freeName(taken: string[]): string {
  const stem = t('team', 'команда')
  let name = stem
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`
  return name
}

export function NewPlan({ tenant, hasModel, taken }: { tenant: string; hasModel: boolean; taken: string[] }): VNode {
  const typedName = useKept(tenant, '', 'name')
  const document = useKept(tenant, '', 'document')
  const { text, unconfirmedFor, send } = useMessage(tenant, '')
  const [chosenWay, setWay] = useState(document.value === '' ? 'describe' : 'document')
  const way = hasModel ? chosenWay : 'document'
  const task = useTask()
  const isBlank = text.value.trim() === ''

  /** Once used, the suggested name stays. After a lost answer the next free one would make a second plan. */
  function claimName(): string {
    typedName.set(typedName.value.trim() || freeName(taken))
    return typedName.value
  }

  function open(name: string): void {
    typedName.set('')
    const here = place.value
    if (here.tenant === tenant && here.page === 'action-plans' && here.item === undefined)
      location.assign(link(tenant, 'action-plans', name))
  }

  async function start(): Promise<void> {
    const name = claimName()
    if (name !== unconfirmedFor && (await findPlan(tenant, name)))
      throw new Error(
        t(
          `There is a plan named “${name}” already. Choose another name, or open that plan to change it.`,
          `План «${name}» уже есть. Выберите другое имя или откройте этот план, чтобы изменить его.`,
        ),
      )
    await send(name, text.value)
    open(name)
  }

  return (
    <Card
      title={t('New plan', 'Новый план')}
      lead={t(
        'Nothing runs until you approve it and switch it on.',
        'Он заработает, только когда вы одобрите и включите его.',
      )}
    >
      {hasModel ? (
        <Segments label={t('How to make it', 'Способ')} options={WAYS} value={way} onChange={setWay} />
      ) : (
        <NoModel tenant={tenant} />
      )}
      <label class="field plan-name">
        {t('Name', 'Имя')}
        <input
          autocomplete="off"
          placeholder={freeName(taken)}
          value={typedName.value}
          onInput={(event) => typedName.set(event.currentTarget.value)}
        />
        <small>
          {way === 'document' &&
            taken.includes(typedName.value.trim()) &&
            t('This plan exists, and gets a new version.', 'Такой план уже есть: у него появится новая версия.')}
        </small>
      </label>
      {way === 'document' ? (
        <DocumentForm tenant={tenant} text={document} name={claimName} onSubmitted={open} />
      ) : (
        <>
          <TextBox
            label={t('What should the team do?', 'Что должна делать команда?')}
            placeholder={t(
              'We repair phones. One agent finds out what is broken, and another quotes a price that I approve.',
              'Мы чиним телефоны. Один агент выясняет, что сломалось, а другой называет цену, которую я одобряю.',
            )}
            text={text}
            onSubmit={() => isBlank || task.run(start)}
          />
          <Failure error={task.error} />
          <div class="row">
            <Button look="primary" icon="send" disabled={task.isBusy || isBlank} onClick={() => task.run(start)}>
              {t('Start', 'Начать')}
            </Button>
            <small>
              {t('The model may ask you a few questions first.', 'Сначала модель может задать несколько вопросов.')}
            </small>
          </div>
        </>
      )}
    </Card>
  )
}
