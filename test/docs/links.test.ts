import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const MANUAL = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name))

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^ *```[\s\S]*?^ *```/gm, '')

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )
}

function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }))
}

test.each(['README.md', 'CONTRIBUTING.md', ...MANUAL])('every link in %s leads to a file and a heading', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
  )
  expect(broken).toEqual([])
})

test('the index lists every page of the manual', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ file }) => file)]
  expect(MANUAL.filter((page) => !listed.includes(page))).toEqual([])
})
