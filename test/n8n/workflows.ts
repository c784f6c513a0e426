import { readdirSync, readFileSync } from 'node:fs'

const FOLDER = new URL('../../examples/n8n/', import.meta.url)

/** The example workflows by file name, with the values in their Addresses nodes replaced. Nothing else changes. */
export function readWorkflows(addresses) {
  const read = (file) => {
    const workflow = JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'))
    for (const field of nodeOf(workflow, 'Addresses').parameters.assignments.assignments) {
      if (!(field.name in addresses))
        throw new Error(`${file} has an address that the test does not set: ${field.name}`)
      field.value = addresses[field.name]
    }
    return [file.replace('.json', ''), workflow]
  }
  return Object.fromEntries(readdirSync(FOLDER).map(read))
}

export function nodeOf(workflow, name) {
  const node = workflow.nodes.find((candidate) => candidate.name === name)
  if (!node) throw new Error(`"${workflow.name}" has no node "${name}"`)
  return node
}
