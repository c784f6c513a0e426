import { type Arrow, type Outline, type OutlineState, restartsOf, triggerText } from './outline.js'

function idOf(path: string): string {
  return path.replaceAll('.', '__')
}

function anyChildId(path: string): string {
  return `any__${idOf(path)}`
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`)
}

function contents(state: OutlineState, arrows: Arrow[]): string[] {
  const hasAnyChild = arrows.some((arrow) => arrow.isFromAnyChild && arrow.from === state.path)
  const children = state.children.map((child) => declare(child, arrows))
  if (state.type === 'parallel') return children.flatMap((lines, index) => (index === 0 ? lines : ['--', ...lines]))
  return [
    ...children.flat(),
    ...(hasAnyChild ? [`state "any state" as ${anyChildId(state.path)}`] : []),
    ...(state.initial === null ? [] : [`[*] --> ${idOf(state.initial)}`]),
    ...state.children.filter(({ type }) => type === 'final').map(({ path }) => `${idOf(path)} --> [*]`),
  ]
}

function declare(state: OutlineState, arrows: Arrow[]): string[] {
  const heading = `state "${state.name}" as ${idOf(state.path)}`
  return state.children.length === 0 ? [heading] : [`${heading} {`, ...indent(contents(state, arrows)), '}']
}

function loopsOf(state: OutlineState): Arrow[] {
  const [path, triggers] = [state.path, restartsOf(state)]
  const own = triggers.length > 0 ? [{ from: path, to: path, isFromAnyChild: false, triggers }] : []
  return [...own, ...state.children.flatMap(loopsOf)]
}

/** A state diagram of every transition that has a target. */
export function toMermaid({ root, arrows }: Outline): string {
  const transitions = [...arrows, ...loopsOf(root)].map(({ from, to, isFromAnyChild, triggers }) => {
    const source = isFromAnyChild ? anyChildId(from) : idOf(from)
    return `${source} --> ${idOf(to)} : ${triggers.map(triggerText).join('<br>')}`
  })
  return ['stateDiagram-v2', ...indent([...contents(root, arrows), ...transitions])].join('\n')
}
