import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Me } from '../shell/session.js'
import { Empty, Failure, Skeleton } from '../ui/parts.js'
import { t } from '../words/language.js'
import { Composer } from './composer.js'
import { Confirmation } from './confirmation.js'
import { hasWords } from './desk.js'
import { Head } from './head.js'
import { HistoryChart } from './history-chart.js'
import { Needs } from './needs.js'
import { PaymentForm } from './payment-form.js'
import { Timeline } from './timeline.js'
import { type DialogControls, useDialog } from './use-dialog.js'

interface BodyProps {
  controls: DialogControls
  showsChat: boolean
  mayAct: boolean
}

function Body({ controls, showsChat, mayAct }: BodyProps): VNode {
  const { data, error, showEarlier } = controls.loaded
  if (controls.isMissing)
    return (
      <Empty icon="chat" title={t('No such dialog', 'Такого диалога нет')}>
        <p>{t('The id is wrong, or the dialog was erased.', 'Неверный id, или диалог удалён.')}</p>
      </Empty>
    )
  if (!data) return <div class="chat">{!error && <Skeleton />}</div>
  if (showsChat) return <Timeline conversation={data} controls={controls} mayAct={mayAct} />
  return <HistoryChart view={data.view} entries={data.entries} showEarlier={data.fromSeq > 0 ? showEarlier : null} />
}

export function DialogPane({ me, tenant, dialogId }: { me: Me; tenant: string; dialogId: string }): VNode {
  const [tab, setTab] = useState('conversation')
  const [isRequesting, setRequesting] = useState(false)
  const showsChat = tab === 'conversation'
  const controls = useDialog(me, tenant, dialogId, showsChat)
  const { view, loaded, isMissing, question, desk } = controls
  const mayAct = me.role !== 'pipeline'

  // A button that goes drops the focus on the page, where the rest of an unfinished text would be shortcuts.
  const box = useRef<HTMLTextAreaElement>(null)
  const focused = document.activeElement
  useLayoutEffect(() => {
    const isDropped = focused?.isConnected === false && document.activeElement === document.body
    if (view && isDropped && hasWords(desk[desk.purpose])) box.current?.focus()
  })

  return (
    <>
      <Head
        tenant={tenant}
        dialogId={dialogId}
        controls={controls}
        mayAct={mayAct && showsChat}
        tab={tab}
        onTab={setTab}
        onRequestPayment={() => setRequesting(true)}
      />
      {view && showsChat && <Needs view={view} controls={controls} mayAct={mayAct} />}
      {!isMissing && <Failure error={loaded.error} retry={loaded.reload} />}
      <Body mayAct={mayAct} controls={controls} showsChat={showsChat} />
      {/* It is there before the dialog is read and after it is erased, since somebody may be typing at either time. */}
      {mayAct && showsChat && <Composer key="composer" tenant={tenant} controls={controls} box={box} />}
      {isRequesting && <PaymentForm key="payment" controls={controls} onClose={() => setRequesting(false)} />}
      {question && <Confirmation key="question" question={question} onClose={() => controls.ask(null)} />}
    </>
  )
}
