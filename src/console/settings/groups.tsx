// Settings that take several controls under one legend.
import type { ComponentChildren, VNode } from 'preact'
import { useId, useLayoutEffect, useRef } from 'preact/hooks'
import { GOAL_TYPES } from '../../../machines/vocabulary.js'
import { Button } from '../ui/parts.js'
import { type Glossary, type Phrase, t, word } from '../words/language.js'
import { GOALS } from '../words/vocabulary.js'
import { ActionList } from './action-editor.js'
import { Adder } from './adder.js'
import { valueAt } from './edits.js'
import { errorsAt, type FieldProps, type GroupKind } from './form.js'
import { idleField } from './idle.js'
import { IdleNote } from './idle-note.js'
import { Input } from './input.js'
import { type ControlProps, Span } from './shaped-controls.js'

const DAYS: Glossary = {
  mon: ['Monday', 'Понедельник'],
  tue: ['Tuesday', 'Вторник'],
  wed: ['Wednesday', 'Среда'],
  thu: ['Thursday', 'Четверг'],
  fri: ['Friday', 'Пятница'],
  sat: ['Saturday', 'Суббота'],
  sun: ['Sunday', 'Воскресенье'],
}
/** What each new follow-up starts as. The service takes no more than these five. */
const FOLLOW_UP_SECONDS = [1, 24, 72, 168, 336].map((hours) => hours * 3600)
/** The service skips a blank date, and would so drop one that is half typed. It refuses this. */
const UNFINISHED_DATE = '?'

function listAt({ form, path }: FieldProps): unknown[] {
  const value = valueAt(form.document, path)
  return Array.isArray(value) ? value : []
}

function Group({ field, path, form, children }: FieldProps & { children: ComponentChildren }): VNode {
  const id = useId()
  const error = errorsAt(form, path, !['spans', 'dates', 'week'].includes(String(field.kind)))
  return (
    <fieldset class="field" data-kind={field.kind} tabIndex={-1} aria-invalid={error !== ''} aria-describedby={id}>
      <legend>{t(...field.label)}</legend>
      {children}
      <small id={id} class={error ? 'error' : ''}>
        {error || (field.hint && t(...field.hint))}
      </small>
      <IdleNote idle={idleField(form, path)} form={form} />
    </fieldset>
  )
}

function Goals(props: FieldProps): VNode {
  const chosen = listAt(props)
  // Calling an operator is never drafted, so it is shown only to be taken off.
  const offered = GOAL_TYPES.filter((goal) => goal !== 'escalate' || chosen.includes(goal))
  const toggle = (goal: string): void =>
    props.form.set(props.path, chosen.includes(goal) ? chosen.filter((each) => each !== goal) : [...chosen, goal])
  return (
    <Group {...props}>
      <div class="choices">
        {offered.map((goal) => (
          <label key={goal}>
            <input type="checkbox" checked={chosen.includes(goal)} onChange={() => toggle(goal)} />
            {word(GOALS, goal)}
          </label>
        ))}
      </div>
    </Group>
  )
}

interface RowsProps extends FieldProps {
  Control(props: ControlProps): VNode
  noun: Phrase
  add: Phrase
  /** Undefined when the list is full. */
  next: unknown
}

function Rows({ Control, noun, add, next, ...props }: RowsProps): VNode {
  const { field, path, form } = props
  const id = useId()
  const items = listAt(props)
  const frame = useRef<HTMLDivElement>(null)
  const wasPressed = useRef(false)
  // The button that was pressed may be gone, so the focus goes to the last row, or else to the button that adds one.
  useLayoutEffect(() => {
    if (wasPressed.current) [...(frame.current?.querySelectorAll('input') ?? [])].at(-1)?.focus()
    if (wasPressed.current && items.length === 0) frame.current?.querySelector('button')?.focus()
    wasPressed.current = false
  }, [items.length])
  function resize(resized: unknown[]): void {
    wasPressed.current = true
    form.set(path, resized)
  }
  return (
    <Group {...props}>
      <div class="rows" ref={frame}>
        {items.map((item, index) => {
          const at = [...path, String(index)]
          const [label, rowId] = [`${t(...noun)} ${index + 1}`, `${id}-${index}`]
          const error = errorsAt(form, at, false, field.kind)
          return (
            <div key={index}>
              <Control
                value={item}
                set={(value) => form.set(path, items.with(index, value))}
                label={label}
                attributes={{
                  id: rowId,
                  name: at.join('.'),
                  'aria-invalid': error !== '',
                  'aria-describedby': `${rowId}-note`,
                }}
              />
              <Button
                look="quiet"
                icon="cross"
                label={`${t('Remove', 'Удалить')}: ${label}`}
                onClick={() => resize(items.toSpliced(index, 1))}
              />
              <small id={`${rowId}-note`} class="error">
                {error}
              </small>
            </div>
          )
        })}
        {next !== undefined && <Button onClick={() => resize([...items, next])}>{t(...add)}</Button>}
      </div>
    </Group>
  )
}

function Spans(props: FieldProps): VNode {
  const items = listAt(props)
  const unused = FOLLOW_UP_SECONDS.filter((seconds) => !items.includes(seconds))
  const later = unused.find((seconds) => seconds > Number(items.at(-1))) ?? unused[0]
  return (
    <Rows
      {...props}
      Control={Span}
      noun={['Follow-up', 'Напоминание']}
      add={['Add a follow-up', 'Добавить напоминание']}
      next={items.length < FOLLOW_UP_SECONDS.length ? later : undefined}
    />
  )
}

function DateInput({ value, set, label, attributes }: ControlProps): VNode {
  return (
    <input
      {...attributes}
      type="date"
      max="9999-12-31"
      aria-label={label}
      value={value === UNFINISHED_DATE ? '' : String(value)}
      onInput={(event) => set(event.currentTarget.value || UNFINISHED_DATE)}
    />
  )
}

function Dates(props: FieldProps): VNode {
  return (
    <Rows
      {...props}
      Control={DateInput}
      noun={['Closed date', 'Нерабочий день']}
      add={['Add a date', 'Добавить дату']}
      next={UNFINISHED_DATE}
    />
  )
}

function Week(props: FieldProps): VNode {
  return (
    <Group {...props}>
      {Object.entries(DAYS).map(([day, label]) => (
        <Input key={day} field={{ path: day, kind: 'day', label }} path={[...props.path, day]} form={props.form} />
      ))}
    </Group>
  )
}

function Names(props: FieldProps): VNode {
  const { field, path, form } = props
  const [chosen, choices] = [listAt(props).map(String), field.choices?.(form) ?? {}]
  return (
    <Group {...props}>
      <div class="row">
        {chosen.map((name, index) => (
          <span key={name} class="chip">
            {word(choices, name)}
            <Button
              look="quiet"
              icon="cross"
              label={`${t('Remove', 'Удалить')}: ${word(choices, name)}`}
              onClick={() => form.set(path, chosen.toSpliced(index, 1))}
            />
          </span>
        ))}
      </div>
      <Adder
        label={t('Add to the list', 'Добавить в список')}
        choices={choices}
        taken={chosen}
        isCaseless
        onAdd={(name) => form.set(path, [...chosen, name])}
      />
    </Group>
  )
}

function Actions(props: FieldProps): VNode {
  const { field, path, form } = props
  const isOne = field.kind === 'action'
  return (
    <Group {...props}>
      <ActionList
        items={[valueAt(form.document, path) ?? []].flat()}
        max={isOne ? 1 : Infinity}
        form={form}
        set={(items) => form.set(path, isOne ? (items[0] ?? null) : items)}
      />
    </Group>
  )
}

export const GROUPS: Record<GroupKind, (props: FieldProps) => VNode> = {
  goals: Goals,
  spans: Spans,
  dates: Dates,
  week: Week,
  names: Names,
  action: Actions,
  actions: Actions,
}
