import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SAFEGUARD_INVENTORY } from '../../src/safeguards/inventory.js'
import { PROJECT } from '../support/environment.mjs'

const NAMES = SAFEGUARD_INVENTORY.map(({ name }) => name)
/** The comment may stand above the condition or the loop that holds the call. */
const LINES_ABOVE = 3

function filesIn(folder: string) {
  return readdirSync(join(PROJECT, folder), { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((path) => statSync(join(PROJECT, path)).isFile())
    .map((path) => ({ path, text: readFileSync(join(PROJECT, path), 'utf8') }))
}

const sources = filesIn('src')
const pathsWith = (pattern: RegExp) => sources.filter(({ text }) => pattern.test(text)).map(({ path }) => path)
const sites = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?<!function )\bsafeguardTriggered\(\s*(?:'([^']*)',)?/g)].map((call) => {
    const linesBefore = text.slice(0, call.index).split('\n').slice(0, -1)
    return { name: call[1] ?? `no literal name in ${path}`, above: linesBefore.slice(-LINES_ABOVE).join('\n') }
  }),
)

test('each sensor has one site, and each site is in the inventory', () => {
  expect(sites.map(({ name }) => name).sort()).toEqual(NAMES)
})

test('each site has a comment that names it and says why', () => {
  expect(sites.filter(({ name, above }) => !above.includes(`// Safeguard ${name}: `))).toEqual([])
  expect(sources.flatMap(({ text }) => text.match(/\/\/ Safeguard \d+-/g) ?? [])).toHaveLength(NAMES.length)
})

test('only `safeguard fire` logs a name that the compiler has not seen', () => {
  expect(pathsWith(/\brecordFiring\b/).sort()).toEqual(['src/safeguards/fire.ts', 'src/safeguards/trigger.ts'])
})

test('the hook scripts log nothing but the override, for when Node is missing', () => {
  const logged = filesIn('templates/hooks').flatMap(({ text }) => text.match(/(?<=\| )\d+-[a-z-]+(?= \|)/g) ?? [])
  expect(logged).toEqual(['04-override'])
})

test('only the census, the log, retirement and status read logs', () => {
  const outside = (paths: string[]) => paths.filter((path) => !path.startsWith('src/safeguards/')).sort()
  expect(outside(pathsWith(/SAFEGUARDS_LOG|\bLOG_NAME\b/))).toEqual([])
  expect(outside(pathsWith(/safeguards\/(read-log|tally|recent-events|retire|library)\.js/))).toEqual([
    'src/cli/census.ts',
    'src/cli/log-progress.ts',
    'src/cli/log.ts',
    'src/cli/safeguard-retire.ts',
    'src/index.ts',
    'src/status/report.ts',
  ])
})

test('the manual lists each sensor', () => {
  const manual = readFileSync(join(PROJECT, 'docs/safeguards.md'), 'utf8')
  expect(manual.match(/(?<=^\| `)\d\d-[a-z-]+(?=` +\|)/gm)).toEqual(NAMES)
})
