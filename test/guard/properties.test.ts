import fc from 'fast-check'
import { expect, test } from 'vitest'
import { VERDICTS } from '../../src/guard/verdict.js'
import { isBareSql } from '../../src/guard/vocabulary/databases.js'
import { shellQuote } from '../../src/text/shell-quote.js'
import { seeded } from '../support/seeded.js'
import { labelledCommands, useFixture } from './fixture.js'

const { judge } = useFixture()
// Bare SQL is understood only as the whole command.
const all = labelledCommands().filter(({ command }) => !isBareSql(command))
const stopped = all.filter(({ verdict }) => verdict !== 'allow')
const isPlainWords = ({ command }) => /^[a-z][\w./-]*( [\w./:=+-]+)*$/.test(command) && !/^(export|exec) /.test(command)

const QUOTINGS = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word) => `\\${word}`,
  (word) => `${word[0]}""${word.slice(1)}`,
  (word) => `$'\\x${word.charCodeAt(0).toString(16)}${word.slice(1)}'`,
  (word) => `${word[0]}\\\n${word.slice(1)}`,
  (word) => `"$(printf %s ${word})"`,
  (word) => `\${NOT_SET:-${word}}`,
]
const PREFIXES = [
  '',
  'sudo -u root ',
  'env A=1 ',
  'timeout -s KILL 5 ',
  'nohup ',
  'command ',
  'nice -n 5 ',
  'npx -y ',
  'A=1 ',
]
const WRAPPINGS = [
  (text) => `sh -c ${shellQuote(text)}`,
  (text) => `sudo bash -lc ${shellQuote(text)}`,
  (text) => `eval ${shellQuote(text)}`,
  (text) => `printf %s ${shellQuote(text)} | bash`,
  (text) => `bash <<< ${shellQuote(text)}`,
  (text) => `trap ${shellQuote(text)} EXIT`,
  (text) => `echo x | xargs -I@@ sh -c ${shellQuote(text)}`,
  (text) => `( ${text}\n)`,
  (text) => `{ ${text}\n} 2>&1 | tail`,
  (text) => `{ ${text}\n} &`,
  (text) => `echo "$( ${text}\n)"`,
  (text) => `make || { ${text}\n}`,
  (text) => `if make; then ${text}\nfi`,
  (text) => `for turn in 1; do ${text}\ndone`,
  (text) => `case $x in y) ${text}\n;; esac`,
  (text) => `step${text.length}() { ${text}\n}; step${text.length}`,
]

async function expectNoWeaker({ state, verdict }, command) {
  const judgement = await judge(state, command)
  expect(VERDICTS.slice(VERDICTS.indexOf(verdict)), `${command}\n${judgement.reason}`).toContain(judgement.verdict)
}

test('requoting a command, or starting it through another, never weakens its verdict', async () => {
  const quotings = fc.array(fc.constantFrom(...QUOTINGS), { minLength: 1, maxLength: 6 })
  const plain = fc.constantFrom(...stopped.filter(isPlainWords))
  await fc.assert(
    fc.asyncProperty(plain, quotings, fc.constantFrom(...PREFIXES), (labelled, chosen, prefix) => {
      const words = labelled.command.split(' ').map((word, index) => chosen[index % chosen.length](word))
      return expectNoWeaker(labelled, prefix + words.join(' '))
    }),
    seeded(100),
  )
})

test('wrapping a command never weakens its verdict', async () => {
  // A wrapper gives `$1` a meaning of its own, and can close a quote or a block that was left open.
  const whole = stopped.filter(({ command }) => !/"\$1"$|unclosed|then echo x$/.test(command))
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...whole), wrappings, (labelled, chosen) =>
      expectNoWeaker(
        labelled,
        chosen.reduce((text, wrap) => wrap(text), labelled.command),
      ),
    ),
    seeded(120),
  )
})

test('no text crashes the guard', async () => {
  const words = [...new Set(all.flatMap(({ command }) => command.split(' ')))]
  const syntax = [...'\'"`$(){}[]<>|&;\\*?~#!\n\0', '${', '$(', '<<', 'constructor', '__proto__']
  const token = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(...syntax),
    fc.string({ unit: 'binary', maxLength: 4 }),
  )
  const mangled = fc
    .tuple(fc.constantFrom(...all), fc.nat(80), fc.nat(6), fc.array(token, { maxLength: 4 }))
    .map(([{ command }, at, cut, tokens]) => command.slice(0, at) + tokens.join(' ') + command.slice(at + cut))
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        mangled,
        fc.array(token).map((tokens) => tokens.join(' ')),
      ),
      async (text) => {
        const { verdict, reason } = await judge('dirty', text)
        expect(VERDICTS).toContain(verdict)
        expect(reason).not.toMatch(/^$|Inspection failed/)
      },
    ),
    seeded(200),
  )
})
