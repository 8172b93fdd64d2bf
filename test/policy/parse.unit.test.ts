import { describe, expect, test } from 'vitest'
import { parsePolicy } from '../../src/policy/parse.js'
import { defaultPolicy } from '../../src/policy/schema.js'

const parse = (text) => parsePolicy(Buffer.from(text))
const SAMPLE = '# ours\nversion: 1\nforbidden_targets:\n  - prompts/é.md\nmass_deletion: { files: 5 }\n'

describe('is read as meant', () => {
  test.each([
    ['plain', Buffer.from(SAMPLE)],
    ['BOM', Buffer.from(`\ufeff${SAMPLE}`)],
    ['CRLF', Buffer.from(SAMPLE.replaceAll('\n', '\r\n'))],
    ['no-break spaces', Buffer.from(SAMPLE.replaceAll(' ', '\u00a0'))],
    ['CR', Buffer.from(SAMPLE.replaceAll('\n', '\r'))],
    ['UTF-16LE', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le')],
    ['UTF-16LE with no mark', Buffer.from(SAMPLE, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le').swap16()],
    ['one string for a list', Buffer.from(SAMPLE.replace(':\n  -', ':'))],
  ])('%s', (_, bytes) => {
    expect(parsePolicy(bytes).policy).toEqual({
      ...defaultPolicy(),
      forbidden_targets: ['prompts/é.md'],
      mass_deletion: { files: 5, lines: 10_000, ignore: [] },
    })
  })

  test('names with commas and dashes, and a comment in an older code page', () => {
    const { policy } = parse(Buffer.from('# règles\nforbidden_targets:\n  - Plan - old, 2.md\n  - "-x"', 'latin1'))
    expect(policy.forbidden_targets).toEqual(['Plan - old, 2.md', '-x'])
  })

  test('an empty file is the defaults', () => {
    expect(parse('# nothing\n').policy).toEqual(defaultPolicy())
  })
})

const aliasBomb = [...'abcdefghi'].map((name, level, names) => {
  return `${name}: &${name} [${Array(9).fill(level === 0 ? 'x' : `*${names[level - 1]}`)}]`
})

test.each([
  [
    'version: 1\nforbiden_targets: [a]',
    /rsi-config.yml:2: unknown key "forbiden_targets". Did you mean "forbidden_targets"/,
  ],
  ['mass_deletion:\n  lines: 5\n  file: 3', /:3: unknown key "mass_deletion.file". Did you mean "files"/],
  ['\nmass_deletion: { files: many }', /:2: mass_deletion.files must be a whole number.*"many"/],
  ['forbidden_targets:\n  - a\n  - 11.11', /:3: forbidden_targets.1 must be text; put it in quotes/],
  ['forbidden_targets:', /:1: forbidden_targets must be a list/],
  ['forbidden_targets:\n  - *.pem', /:2: .*write "\*.pem" in quotes/],
  ['forbidden_targets:\n  - !keep.md', /:2: .*in quotes/],
  ['protected_branches: main, master', /:1: .*write several as \[one, two\]/],
  ['protected_branches: main master', /:1: .*write several as \[main, master\]/],
  ['forbidden_targets: AGENTS.md, CLAUDE.md', /:1: forbidden_targets is one text with a comma/],
  ['forbidden_targets:\n  - AGENTS.md\n   - CLAUDE.md', /:3: write each list item as "- name"/],
  ['forbidden_targets:\n  -AGENTS.md\n  -00-Meta/', /:2: write each list item as "- name"/],
  ['forbidden_targets:\n  - “AGENTS.md”', /:2: forbidden_targets.0 has curly quotes/],
  [Buffer.from('forbidden_targets:\n  - Règles/', 'latin1'), /:2: forbidden_targets.0 is not UTF-8/],
  ['version: 1\n---\nversion: 1', /:2: a second document/],
  [`a: &a []\nb: [${Array(101).fill('*a')}]`, /:2: the alias count/],
  ['mass_deletion:\n\tfiles: 3', /:2: Tabs/],
  ['version: 1\nversion: 1', /:2: Map keys must be unique/],
  ['version: 2', /needs a newer safety-hooks/],
  ['just words', /the policy must be a group of keys/],
  [aliasBomb.join('\n'), /alias count/],
  [`# ${'x'.repeat(70_000)}`, /the limit is 65536/],
])('names the fault: %#', (text, problem) => {
  expect(parse(text).problems[0]).toMatch(problem)
})
