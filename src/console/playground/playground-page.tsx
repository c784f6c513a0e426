import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { PageProps } from '../shell/session.js'
import { Card, Empty, PageFrame } from '../ui/parts.js'
import { Statechart } from '../ui/statechart.js'
import { t } from '../words/language.js'
import { PlaygroundChat } from './chat.js'
import { useTriedChat } from './chat-state.js'
import { Explanation, titleOf } from './explanation.js'
import { RealMessage } from './real-message.js'

export function PlaygroundPage({ me, tenant }: PageProps): VNode {
  const { answer } = useTriedChat(tenant).run.value
  /** It holds only until the chat goes on. */
  const [chosen, setChosen] = useState({ seq: 0, answer })
  const planned = answer?.entries.filter(({ plan }) => plan !== null) ?? []
  const earlier = chosen.answer === answer ? planned.slice(0, -1).find(({ seq }) => seq === chosen.seq) : undefined
  const entry = earlier ?? planned.at(-1)
  return (
    <PageFrame
      title={t('Playground', 'Песочница')}
      lead={t(
        'Talk to your bot as a client, under your saved settings. Only the model is called, and nothing is stored.',
        'Поговорите с ботом как клиент, при сохранённых настройках. Вызывается только модель, ничего не сохраняется.',
      )}
    >
      <div class="playground">
        <PlaygroundChat key={tenant} tenant={tenant} mayConnect={me.role === 'admin'} />
        <div class="beside">
          <Card title={t('Plan', 'План')}>
            {answer && entry ? (
              <>
                <select
                  aria-label={t('Step', 'Шаг')}
                  value={entry.seq}
                  onChange={(event) => setChosen({ seq: Number(event.currentTarget.value), answer })}
                >
                  {planned.map((each, at) => (
                    <option key={each.seq} value={each.seq}>{`${at + 1}. ${titleOf(each)}`}</option>
                  ))}
                </select>
                <Explanation entry={entry} answer={answer} />
              </>
            ) : (
              <Empty icon="play" title={t('No plan yet', 'Плана пока нет')}>
                <p>
                  {t('Here you will see what the bot decides, and why.', 'Здесь будет видно, что решил бот и почему.')}
                </p>
              </Empty>
            )}
          </Card>
          <Card title={t('Where the dialog is', 'Где сейчас диалог')}>
            <Statechart name="dialog" state={earlier?.state_after ?? answer?.dialog?.state} />
          </Card>
        </div>
      </div>
      <RealMessage key={tenant} tenant={tenant} />
    </PageFrame>
  )
}
