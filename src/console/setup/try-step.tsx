import type { VNode } from 'preact'
import { link } from '../lib/route.js'
import { PlaygroundChat } from '../playground/chat.js'
import { Card } from '../ui/parts.js'
import { t } from '../words/language.js'
import type { StepProps } from './steps.js'

export function TryStep({ facts }: StepProps): VNode {
  const { tenant, health } = facts
  return (
    <>
      <PlaygroundChat key={tenant} tenant={tenant} mayConnect />
      {health.sending.channels.length > 0 && (
        <Card
          title={t('Then try it for real', 'Затем попробуйте по-настоящему')}
          lead={t(
            'Write to your bot from your own phone. A reply that needs approval waits in the inbox.',
            'Напишите боту со своего телефона. Ответ, который нужно одобрить, будет ждать во входящих.',
          )}
        >
          <div class="row">
            <a class="button" href={link(tenant, 'inbox')}>
              {t('Open the inbox', 'Открыть входящие')}
            </a>
          </div>
        </Card>
      )}
    </>
  )
}
