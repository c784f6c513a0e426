import type { VNode } from 'preact'
import { link } from '../lib/route.js'
import { Button } from '../ui/parts.js'
import { t } from '../words/language.js'
import type { Form } from './form.js'
import type { Idle } from './idle.js'

export function IdleNote({ idle, form }: { idle: Idle | false | undefined; form: Form }): VNode | null {
  if (!idle) return null
  const { why, remedy } = idle
  return (
    <p class="idle" role="status">
      {t(...why)}{' '}
      {remedy?.edits ? (
        <Button onClick={() => remedy.edits?.map(({ path, value }) => form.set(path, value))}>
          {t(...remedy.label)}
        </Button>
      ) : (
        remedy && <a href={link(form.tenant, 'connections')}>{t(...remedy.label)}</a>
      )}
    </p>
  )
}
