import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync('docs').map((page) => join('docs', page))]
const read = (file) => readFileSync(file, 'utf8')
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, '')
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link in the manual leads to a file and a heading that exist', () => {
  const links = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? join(dirname(page), file) : page,
      anchor,
    })),
  )
  expect(links.length).toBeGreaterThan(50)
  const leadsSomewhere = ({ target, anchor }) => existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
  expect(links.filter((link) => !leadsSomewhere(link))).toEqual([])
})

test('every path that the contributor pages name exists', () => {
  const text = read('CONTRIBUTING.md') + read('docs/architecture.md')
  const paths = [...text.matchAll(/`((?:src|test|templates|docs)\/[\w./-]*)`/g)].map(([, path]) => path)
  expect(paths.length).toBeGreaterThan(10)
  expect(paths.filter((path) => !existsSync(path))).toEqual([])
})

test('troubleshooting quotes only messages that the program has', () => {
  const source = ['src', 'templates']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => statSync(file).isFile())
    .map(read)
    .join()
  const messages = [...read('docs/troubleshooting.md').matchAll(/^### `.*/gm)]
    .flatMap(([heading]) => [...heading.matchAll(/`(.*?)`/g)].map(([, message]) => message))
    .map((message) => message.replace(/^refused \((.*)\)$/, "id: '$1'"))
  expect(messages.length).toBeGreaterThan(20)
  expect(messages.filter((message) => !source.includes(message))).toEqual([])
})
