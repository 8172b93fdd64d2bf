import type { Effect, Language } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { inEveryReading } from './options.js'
import { type Readers, readersOf, type Table } from './table.js'

/** In `options`, `code` names the one that gives a program as text, and `module` one that names a program to run. */
interface Interpreter {
  language: Language
  options: string
}

const INTERPRETERS: Table<Interpreter> = {
  'python pypy py': { language: 'python', options: 'c|code= m|module= W= X= u B O I E s S' },
  'node nodejs tsx ts-node vite-node zx bun deno': {
    language: 'javascript',
    options:
      'e|eval|p|print|code= r|require= import= loader= run= test watch inspect enable-source-maps no-warnings c|check|v|version|inert',
  },
  ruby: { language: 'ruby', options: 'e|code= r= I=' },
  perl: { language: 'perl', options: 'e|E|code= M= m= I=' },
  php: { language: 'php', options: 'r|code= d=' },
}

/** It is an installed program, or a file of the project. */
const runModule = (name: string, args: string[]): Effect[] => [
  { kind: 'run', argv: [name, ...args] },
  { kind: 'script-file', path: name.replaceAll('.', '/'), args, interpreter: 'python', mayBeMissing: true },
]

function interpret({ language, options }: Interpreter, { program, args, stdin }: Invocation): Effect[] {
  // What follows a module's name is its own.
  const module = language === 'python' ? args.indexOf('-m') : -1
  const spelled = args
    .slice(0, module === -1 ? undefined : module + 2)
    .filter((arg, index) => !(index === 0 && /^(run|watch)$/.test(arg) && /^(deno|tsx)$/.test(program)))
    .map((arg, index) => ((arg === '-pe' && language === 'javascript') || (index === 0 && arg === 'eval') ? '-e' : arg))
  return inEveryReading(spelled, options, true, ({ has, values, operands }): Effect[] => {
    const [script = '-'] = operands
    if (has('inert')) return []
    if (has('code')) return [{ kind: 'code', language, source: values('code').join('\n') }]
    if (has('module')) return runModule(values('module').join(), module === -1 ? operands : args.slice(module + 2))
    if (script === '-' && !has('run')) return [{ kind: 'code', language, source: stdin() }]
    // Bun's own words, and `node --run`, are read as tasks.
    if (program === 'bun' || has('run')) return []
    const argv = [...operands, ...(module === -1 ? [] : args.slice(module + 2))]
    return [{ kind: 'run', argv, interpreter: language }]
  })
}

export const INTERPRETER_READERS: Readers = readersOf(INTERPRETERS, interpret, {
  rails: ({ args: [action = '', ...rest] }) =>
    /^r(unner)?$/.test(action) ? [{ kind: 'code', language: 'ruby', source: rest.at(-1) ?? '' }] : [],
  'awk gawk mawk': ({ args }) =>
    args.filter((arg) => arg.includes('system')).map((source) => ({ kind: 'code', language: 'awk', source })),
})
