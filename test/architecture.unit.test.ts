import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { parsePolicy } from '../src/policy/parse.js'
import { POLICY_PATH } from '../src/policy/schema.js'

const LAYERS =
  `index.ts boot cli status install agents hooks guard critic rules snapshots gate guardian model scan safeguards
  policy state git catalog fs text errors.js`.split(/\s+/)

function depthOf(file) {
  const folder = file.replace('errors.ts', 'errors.js').split('/')[0]
  expect(LAYERS, `${file} has no place in the order`).toContain(folder)
  return LAYERS.indexOf(folder)
}

test('imports point down the list of layers', () => {
  const imports = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*\.js)'/g)].map(([, target]) => [
        file,
        join(dirname(file), target),
      ]),
    )
  expect(imports.length).toBeGreaterThan(100)
  expect(imports.filter(([file, target]) => depthOf(target) < depthOf(file))).toEqual([])
})

test("this project's own policy and each policy in the docs are valid", () => {
  const pages = readdirSync('docs').map((page) => readFileSync(join('docs', page), 'utf8'))
  const examples = pages.flatMap((page) => [...page.matchAll(/^```ya?ml\n(.*?)^```/gms)].map(([, example]) => example))
  expect(examples.length).toBeGreaterThan(2)
  for (const text of [readFileSync(POLICY_PATH, 'utf8'), ...examples]) {
    expect(parsePolicy(Buffer.from(text)).problems, text).toBeUndefined()
  }
})
