import type { Effect, EffectOf, Language } from '../effects.js'
import { DOWNLOADED, isKnown, UNKNOWN } from '../shell/values.js'
import { CALLS, type CallKind, TEMPORARY_EXPRESSION } from '../vocabulary/calls.js'
import { removalOfPatterns } from '../vocabulary/files.js'
import { CodeText } from './code-text.js'

// A name and its opening bracket, or a string straight after it, as Ruby, Perl and zx's `$` allow.
const CALL = /(?<![\w$.]|\/(?=\.))(\.?[a-z_$][\w$.]*)(?:\s*\(| +(?=\ue000)|(?<=\$)(?=\ue000))/gi

/** Reading a file and writing it back is how a program edits it. */
const KEEPS_CONTENT =
  /read|load|append|chmod|get_contents|\bin open|\bopen\([^,()]*\)|require\([^()]*\)(?!\.\w*[wW]rite)/i

export interface CodeCall {
  name: string
  /** Undefined for a call that does nothing that we know of. */
  kind: CallKind | undefined
  at: number
  argumentsAt: number
  /** Where the object ends that it is called on, if that is the path, as with Python's `Path`. */
  receiverEnd: number | undefined
}

export function callsIn(text: CodeText, language: Language): CodeCall[] {
  const kinds = Object.entries(CALLS[language]) as [CallKind, RegExp][]
  return [...text.code.matchAll(CALL)].flatMap(({ 0: whole, 1: written = '', index: at }) => {
    if (/\b(def|function) $/.test(text.code.slice(Math.max(0, at - 9), at))) return []
    const name = text.originalName(written)
    const isMethod = language === 'python' && /\.(unlink|open|write_\w+)$/.test(name) && !name.startsWith('os.')
    // With a bracket, `$` is jQuery's.
    const kind = whole.startsWith('$(') ? undefined : kinds.find(([, pattern]) => pattern.test(name))?.[0]
    return [
      {
        name,
        kind,
        at,
        argumentsAt: at + whole.length,
        receiverEnd: isMethod ? at + written.lastIndexOf('.') : undefined,
      },
    ]
  })
}

/** The effects of a one-liner in another language, as far as its calls with plain arguments tell. */
export function effectsOfCode({ source, language }: EffectOf<'code'>, home: string): Effect[] {
  if (source.includes(DOWNLOADED)) return [{ kind: 'run', argv: [DOWNLOADED] }]
  const text = new CodeText(source, language, home)
  const effects = callsIn(text, language).flatMap((call) => effectsOfCall(call, text))
  const runsBackticks = language === 'ruby' || language === 'perl' || language === 'php'
  const backticks = text.strings.flatMap((quoted, index) =>
    runsBackticks && quoted.startsWith('`') ? [text.literal(index)] : [],
  )
  return [...effects, ...backticks.map((script): Effect => ({ kind: 'script', text: script }))]
}

const isInMemory = ({ strings }: CodeText): boolean => strings.some((text) => /:memory:|sqlite:\/\/["']/.test(text))

export function effectsOfCall({ name, kind, argumentsAt, receiverEnd }: CodeCall, text: CodeText): Effect[] {
  if (!kind) return []
  const [first = '', ...rest] =
    receiverEnd === undefined
      ? text.argumentsAt(argumentsAt)
      : [text.expressionBefore(receiverEnd), ...text.argumentsAt(argumentsAt)]
  const values = text.valuesOf(first)
  const [value = UNKNOWN] = values
  switch (kind) {
    case 'start': {
      const isArgument = (argument: string): boolean => /^[[\ue000]/.test(argument) || text.isList(argument)
      const argv = [...values, ...rest.filter(isArgument).flatMap((argument) => text.valuesOf(argument))]
      const cwd = rest.join().match(/\bcwd\s*[=:]\s*([^,}]+)/)?.[1]
      const surroundings = cwd ? { cwd: text.textOf(cwd.trim()) } : {}
      return [
        argv.length > 1 ? { kind: 'run', argv, ...surroundings } : { kind: 'script', text: value, ...surroundings },
      ]
    }
    case 'remove':
    case 'remove-tree': {
      const recursive = kind === 'remove-tree' || /\brecursive\b/.test(rest.join())
      if (/^-[rf]+$/.test(value))
        return [{ kind: 'run', argv: ['rm', value, ...rest.flatMap((path) => text.valuesOf(path))] }]
      const pattern = text.globOf(first) ?? (/\/\*[^/]*$/.test(value) ? value : undefined)
      if (pattern && isKnown(pattern)) return [removalOfPatterns([pattern], recursive)]
      // In a program that makes a temporary path, one that we cannot work out is taken to be that.
      return [
        { kind: 'remove', paths: TEMPORARY_EXPRESSION.test(text.code) ? values.filter(isKnown) : values, recursive },
      ]
    }
    case 'copy':
    case 'move': {
      const destination = text.textOf(rest[0] ?? '')
      if (kind === 'copy' && isKnown(value)) return [{ kind, sources: [value], destination, overwrites: true }]
      // Renaming a new file over the old one is how a program edits it.
      return [value, destination].filter(isKnown).map((path) => ({ kind: 'write', path, mode: 'touch' }))
    }
    case 'sql':
      return isInMemory(text) ? [] : [{ kind: 'sql', text: value, files: [] }]
    case 'wipe': {
      const isNarrowed = name.endsWith('.deleteMany') && !/^(\{\s*\})?$/.test(first)
      return isNarrowed || isInMemory(text) ? [] : [{ kind: 'wipe', loss: `all that ${name}() empties` }]
    }
    default: {
      const access = kind === 'write' ? 'w' : text.textOf(rest[0]?.replace(/^mode\s*=\s*/, '') ?? '')
      const replaces = access.startsWith('w') && !KEEPS_CONTENT.test(text.code)
      return /^[wa]|\+/.test(access) ? [{ kind: 'write', path: value, mode: replaces ? 'replace' : 'edit' }] : []
    }
  }
}
