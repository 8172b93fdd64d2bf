import { parse } from 'unbash'
import { type Host, type Invocation, pathFrom } from './host.js'
import { Scope } from './scope.js'
import { isKnown, linesOf, UNKNOWN } from './values.js'

type Builtin = (call: Invocation, scope: Scope, host: Host) => void

const operandsOf = ({ args }: Invocation): string[] => args.filter((arg) => !/^-./.test(arg))

function enter(path: string, scope: Scope, host: Host): void {
  const from = scope.folders
  const to = from.map((folder) => pathFrom(folder, path))
  const mayFail = !scope.elsewhere && !scope.exitsOnError
  scope.foldersOnFailure.push(...from.filter((_, index) => mayFail && !host.isFolder(to[index] ?? UNKNOWN)))
  scope.set('OLDPWD', [scope.cwd])
  scope.folders = [...new Set(to)]
}

const cd: Builtin = (call, scope, host) => {
  const [operand] = operandsOf(call)
  const variable = operand === '-' ? 'OLDPWD' : 'HOME'
  enter(operand !== undefined && operand !== '-' ? operand : (scope.lookUp(variable)?.[0] ?? UNKNOWN), scope, host)
}

const read: Builtin = (call, scope) => {
  const operands = call.args.filter(
    (arg, index) => !arg.startsWith('-') && !/^-\w*[dnNptu]$/.test(call.args[index - 1] ?? ''),
  )
  const names = operands.length > 0 ? operands : ['REPLY']
  const line = linesOf(call.stdin())[0] ?? UNKNOWN
  const fields = line.trim().split(/\s+/)
  const isList = call.args.some((arg) => /^-\w*a/.test(arg))
  const splitsOtherwise = Boolean(call.env.IFS) && (isList || names.length > 1)
  for (const [index, name] of names.entries()) {
    const rest = names.length === 1 ? line.trim() : fields.slice(index).join(' ')
    const values = isList ? fields : [index === names.length - 1 ? rest : (fields[index] ?? '')]
    scope.set(name, isKnown(line) && !splitsOtherwise ? values : [UNKNOWN])
  }
}

const mapfile: Builtin = (call, scope) => scope.set(operandsOf(call).at(-1) ?? 'MAPFILE', linesOf(call.stdin()))

/** Arithmetic is not worked out, so what it assigns to is unknown from there on. */
export function forgetAssigned(arithmetic: string, scope: Scope): void {
  for (const [, before, after] of arithmetic.matchAll(/\b(\w+)\s*(?:[-+*/%|&^]?=(?!=)|\+\+|--)|(?:\+\+|--)(\w+)/g))
    scope.set(before ?? after ?? '', [UNKNOWN])
}

/** The builtins that change the shell's own state. */
export const BUILTINS = new Map<string, Builtin>(
  Object.entries<Builtin>({
    cd,
    read,
    mapfile,
    readarray: mapfile,
    alias({ args }, scope) {
      for (const [, name = '', text = ''] of args.map((arg) => arg.match(/^([\w-]+)=(.*)$/s) ?? [])) {
        // An alias is followed as a function that does not call itself.
        const body = text.split(' ')[0] === name ? `command ${text}` : text
        const definition = parse(`alias() { ${body} "$@"\n}`).commands[0]?.command
        if (name && definition?.type === 'Function') scope.functions.set(name, definition)
      }
    },
    pushd(call, scope, host) {
      scope.folderStack.push(scope.folders)
      enter(operandsOf(call)[0] ?? UNKNOWN, scope, host)
    },
    popd(_, scope) {
      scope.folders = scope.folderStack.pop() ?? [UNKNOWN]
    },
    unset(call, scope) {
      for (const name of operandsOf(call)) {
        if (call.args.includes('-f')) scope.functions.delete(name)
        else scope.set(name, [])
      }
    },
    shift({ args: [count = '1'] }, scope) {
      scope.positional = isKnown(count) ? scope.positional.toSpliced(1, Number(count)) : new Scope(UNKNOWN).positional
    },
    set({ args }, scope) {
      if (args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg))) scope.exitsOnError = true
      if (args.some((arg) => /^\+[a-z]*e/.test(arg))) scope.exitsOnError = false
      if (/^(--$|[^-+])/.test(args[0] ?? ''))
        scope.positional = [scope.positional[0] ?? 'bash', ...args.slice(args[0] === '--' ? 1 : 0)]
    },
    let({ args }, scope) {
      forgetAssigned(args.join(' '), scope)
    },
    getopts({ args: [, name = ''] }, scope) {
      for (const variable of [name, 'OPTARG', 'OPTIND']) scope.set(variable, [UNKNOWN])
    },
    shopt({ args }, scope) {
      if (args.includes('dotglob')) scope.globsMatchDots = args.includes('-s')
    },
    trap(call, scope) {
      scope.traps.push(...operandsOf(call).slice(0, 1))
    },
  }),
)

/** These take `NAME=value` as arguments. */
export const DECLARATIONS = new Set(['export', 'declare', 'typeset', 'local', 'readonly'])
