import { FEATURE_NAME, flagOf } from '../policy/variables.js'
import { DEFAULT_FEATURE } from './feature.js'

/** How one language gates. It reads text, and so knows the templates' forms and their near kin, no more. */
interface Language {
  template: string
  /** Comments, blank space, and what can neither fail nor act. Tried at the start, again and again. */
  harmless: RegExp
  /** The gate and the exit that it leads to. The `feature` group, if it matched, is the feature. */
  gates(skipped: string): readonly RegExp[]
  /** What runs ahead of the gate, wherever in the file it stands. */
  hoisted?: RegExp
}

const atStart = (...choices: string[]): RegExp => new RegExp(`^(?:${choices.join('|')})`)

const LAUNCHER = String.raw`(?:git (?:-C (?:"[^\n]*?"|\S+) )?|npx (?:--no(?:-install)? )?|[\w./-]*/)?safety-hooks`
const SH_GATE = String.raw`${LAUNCHER} gate check(?: ["']?(?<feature>[A-Za-z][\w-]*)["']?)?(?: +[12&]?>(?:&[12]| ?/dev/null))* *`
const SH_EXIT = String.raw`exit(?: +(?:[1-9]\d?|"?\$\?"?))?[ \t]*(?:[;#\n]|$)`

const SH_MESSAGE = String.raw`(?:(?:echo|printf) [^;\n]*[;\n]\s*)?`

const SH: Language = {
  template: 'gated.sh',
  harmless: atStart(String.raw`\s+`, '#.*', String.raw`set(?: +(?:-[a-z]+|errexit|nounset|pipefail))+[ \t]*(?=[#\n])`),
  gates: (skipped) => [
    atStart(String.raw`${SH_GATE}\|\|\s*${SH_EXIT}`),
    atStart(String.raw`${SH_GATE}\|\|\s*\{\s+${SH_MESSAGE}exit [1-9]`),
    atStart(String.raw`if ! ${SH_GATE}[;\n]\s*then\s+${SH_MESSAGE}exit [1-9]`),
    ...(/^\s*set.* (?:-[a-z]*e|errexit)/m.test(skipped) ? [atStart(String.raw`${SH_GATE}(?:[;#\n]|$)`)] : []),
  ],
}

const word = (text: string): string => `["']${text}["']`
const CHECK_WORDS = String.raw`${word('gate')},\s*${word('check')}(?:,\s*${word(String.raw`(?<feature>[\w-]+)`)})?,?\s*\]`

const PY_ARGUMENTS = String.raw`\(\s*\[\s*(?:${word('(?:git|npx)')},\s*)?${word('safety-hooks')},\s*${CHECK_WORDS}`
const PY_EXIT = String.raw`(?: != 0)?:\s*(?:print\(.*\)\s+)?(?:sys\.exit|raise SystemExit)\((?:[1-9]|\w+\.returncode)`

const PYTHON: Language = {
  template: 'gated.py',
  harmless: atStart(
    String.raw`\s+`,
    '#.*',
    `r?"""[^]*?"""|r?'''[^]*?'''`,
    String.raw`from __future__ import [\w, ]+`,
    String.raw`import (?:os|subprocess|sys)(?:, *(?:os|subprocess|sys))*[ \t]*(?=[#\n])`,
  ),
  gates: () => [
    atStart(String.raw`if subprocess\.call${PY_ARGUMENTS}[^)]*\)${PY_EXIT}`),
    atStart(String.raw`if subprocess\.run${PY_ARGUMENTS}[^)]*\)\.returncode${PY_EXIT}`),
    atStart(String.raw`(?<result>\w+) = subprocess\.run${PY_ARGUMENTS}[^)]*\)\s+if \k<result>\.returncode${PY_EXIT}`),
    atStart(String.raw`subprocess\.check_call${PY_ARGUMENTS}`),
    atStart(String.raw`subprocess\.run${PY_ARGUMENTS}[^)]*check=True`),
  ],
}

const SAFE_MODULE = word(String.raw`(?:node:[\w/]+|child_process|safety-hooks)`)
const JS_SPAWN = String.raw`spawnSync\(\s*(?:${word('(?:git|npx)')},\s*\[\s*${word('safety-hooks')},|${word('safety-hooks')},\s*\[)\s*${CHECK_WORDS}[^)]*\)`
const JS_LIBRARY = String.raw`await checkGate\((?:${word(String.raw`(?<feature>[\w-]+)`)}[^)]*)?\)`
const JS_EXIT = String.raw`\s*(?:\{\s*(?:console\.error\(.*\);?\s*)?)?(?:process\.exit\([1-9]|throw\b)`

const JAVASCRIPT: Language = {
  template: 'gated.mts',
  harmless: atStart(
    String.raw`[\s;]+`,
    '(?://|#!).*',
    String.raw`/\*[^]*?\*/`,
    word('use strict'),
    `import type [^'"]*${word(`[^'"]*`)}`,
    `import [^'"]*${SAFE_MODULE}`,
    String.raw`const [\w{}, ]+= require\(${SAFE_MODULE}\)`,
  ),
  gates: () => [
    atStart(String.raw`if \(${JS_SPAWN}\.status !== 0\)${JS_EXIT}`),
    atStart(String.raw`const (?<result>\w+) = ${JS_SPAWN};?\s*if \(\k<result>\.status !== 0\)${JS_EXIT}`),
    atStart(String.raw`if \(!\(${JS_LIBRARY}\)\.open\)${JS_EXIT}`),
    atStart(String.raw`const (?<result>\w+) = ${JS_LIBRARY};?\s*if \(!\k<result>\.open\)${JS_EXIT}`),
  ],
  hoisted: new RegExp(
    String.raw`^(?:import(?! type )(?:[\s{*][\w\s{},*$]*)?|export(?! type )[\s{*][\w\s{},*$]*from\s*)(?!${SAFE_MODULE})["']`,
    'm',
  ),
}

function languageOf(path: string, source: string): Language | undefined {
  const interpreter = source.match(/^#!.*/)?.[0] ?? ''
  if (/\.py$/.test(path) || /\b(?:python|uv\b)/.test(interpreter)) return PYTHON
  if (/\.[cm]?[jt]s$/.test(path) || /\b(?:node|tsx|bun|deno)\b/.test(interpreter)) return JAVASCRIPT
  return /\.(?:ba|z)?sh$/.test(path) || /\b(?:ba|da|k|z)?sh\b/.test(interpreter) ? SH : undefined
}

export interface GateFault {
  line: number
  problem: string
  /** The file in templates/gates to start from. */
  template: string
}

/** Why a script does not check this feature's gate as its first instruction, or undefined if it does. */
export function scriptGateFault(path: string, content: string, feature: string): GateFault | undefined {
  const source = content.replaceAll('\r\n', '\n')
  const language = languageOf(path, source)
  if (!language) return { line: 1, problem: 'is not sh, Python, JavaScript or TypeScript', template: SH.template }
  const fault = (offset: number, problem: string): GateFault => {
    return { line: source.slice(0, offset).split('\n').length, problem, template: language.template }
  }
  let start = 0
  for (let length = -1; length !== 0; start += length)
    length = source.slice(start).match(language.harmless)?.[0].length ?? 0

  const rest = source.slice(start)
  const gate = language
    .gates(source.slice(0, start))
    .map((pattern) => rest.match(pattern))
    .find(Boolean)
  if (!gate)
    return fault(start, 'does not gate first: its first instruction must check the gate and exit if it is closed')
  const checked = gate.groups?.feature ?? DEFAULT_FEATURE
  if (!FEATURE_NAME.test(checked) || flagOf(checked) !== flagOf(feature)) {
    return fault(start, `checks the gate of ${checked}, not of ${feature}`)
  }
  const hoisted = language.hoisted && rest.match(language.hoisted)
  return hoisted
    ? fault(
        start + (hoisted.index ?? 0),
        'does not gate first: a static import runs ahead of the gate; use await import()',
      )
    : undefined
}
