import type { Effect } from '../effects.js'
import { isKnown, UNKNOWN } from '../shell/values.js'
import { type CodeCall, callsIn, effectsOfCall } from './code.js'
import { givenTo, type Start } from './code-arguments.js'
import { Branches } from './code-branches.js'
import { type Block, byOwner, javascriptBlocks, pythonBlocks, type Reach } from './code-outline.js'
import { CodeText } from './code-text.js'
import type { Job } from './files.js'

interface CodeFile extends Start {
  name: string
  home: string
  isTrusted(): boolean
}

const REACHES: Reach[] = ['certain', 'branch', 'handler']
const leastSure = (...reaches: Reach[]): Reach => REACHES.findLast((reach) => reaches.includes(reach)) ?? 'certain'
const VISITS_LIMIT = 500
const CHANGES_FOLDER = /^(os|process)\.chdir$/

/** What a Python or JavaScript file would do: its top level, and the functions that are reached from there. */
export function codeFileJobs(file: CodeFile): Job[] {
  const { name, args, isTrusted } = file
  const found = reachedEffects(file).filter(({ effect, reach }) => {
    if (reach === 'certain') return true
    return !isTrusted() && (reach === 'branch' || hasKnownTarget(effect))
  })
  const rest: Effect = { kind: 'unread', what: `what ${name} imports` }
  return [...found, { effect: rest, reach: 'certain' }].map(({ effect, reach }) => ({
    ...{ name, args, effect, isTrusted },
    undecided: reach !== 'certain',
  }))
}

/** A server's handler that removes whatever a request names is no step of this command. */
function hasKnownTarget(effect: Effect): boolean {
  if (effect.kind === 'remove') return effect.paths.every(isKnown)
  if (effect.kind === 'run') return effect.argv.every(isKnown)
  return effect.kind !== 'script' || isKnown(effect.text + effect.args?.join())
}

function reachedEffects(file: CodeFile): { effect: Effect; reach: Reach }[] {
  const { text: source, language, args, home } = file
  const text = new CodeText(source, language, home, givenTo(file))
  const calls = callsIn(text, language)
  if (!calls.some(({ kind }) => kind)) return []
  const blocks = language === 'python' ? pythonBlocks(text.code) : javascriptBlocks(text.code)
  const functions = blocks.filter(({ kind }) => kind !== 'branch')
  const owned = byOwner(blocks, calls, ({ at }) => at)
  const nested = byOwner(blocks, functions, ({ start }) => start - 1)
  const named = new Map(functions.toReversed().map((block) => [block.name, block]))
  const calleeOf = ({ name }: CodeCall): Block | undefined => named.get(name.replace(/^(self|this)\./, ''))
  // Most functions lead to no call that we know, and are not worth a visit.
  const matters = new Set<Block | undefined>()
  const counts = (call: CodeCall): boolean => {
    const callee = calleeOf(call)
    return callee ? matters.has(callee) : call.kind !== undefined || CHANGES_FOLDER.test(call.name)
  }
  for (let before = -1; before < matters.size; ) {
    before = matters.size
    for (const [owner, own] of owned) if (own.some(counts)) matters.add(owner)
    for (const [owner, inner] of nested) if (inner.some((block) => matters.has(block))) matters.add(owner)
  }
  const branches = new Branches(text, blocks, args)
  const topLevel = text.without(functions)
  const found: { effect: Effect; reach: Reach }[] = []
  const visited = new Set<Block>()
  const ruledOut = new Set<Block>()
  let visits = 0
  let folder = '.'
  const visit = (owner: Block | undefined, bound: Map<string, string[]>, outer: Reach, stack: Block[]): void => {
    if (owner && (stack.includes(owner) || ++visits > VISITS_LIMIT)) return
    if (owner) visited.add(owner)
    const scope = text.within(owner ? [text.code.slice(owner.start, owner.end), topLevel] : [topLevel], bound)
    for (const call of owned.get(owner)?.filter(counts) ?? []) {
      const callee = calleeOf(call)
      const own = branches.reachOf(call.at, owner)
      if (callee && !own) ruledOut.add(callee)
      if (!own) continue
      const reach = leastSure(outer, own)
      const given = (): string[] => text.argumentsAt(call.argumentsAt)
      if (callee) visit(callee, scope.bind(callee.parameters ?? [], given()), reach, owner ? [...stack, owner] : [])
      else if (CHANGES_FOLDER.test(call.name))
        folder = reach === 'certain' ? from(folder, scope.textOf(given()[0] ?? '')) : UNKNOWN
      else found.push(...effectsOfCall(call, scope).map((effect) => ({ effect: movedTo(folder, effect), reach })))
    }
  }
  visit(undefined, new Map(), 'certain', [])
  // What is handed on, or called as a method, runs with arguments that we do not know.
  const isUsed = (block: Block): boolean => {
    const owner = functions.findLast(({ start, end }) => start < block.start && block.start <= end)
    if (block.kind === 'handler') return !owner || visited.has(owner)
    const reached = [topLevel, ...[...visited].map(({ start, end }) => text.code.slice(start, end))].join('\n')
    const use = new RegExp(
      `(?<!\\b(?:def|function|const|let|var) )(?<![\\w$])${block.name?.replaceAll('$', '\\$')}\\b(?!\\s*[=:])`,
    )
    return use.test(reached.replace(/^\s*(export \{|(module\.)?exports\b).*$/gm, ''))
  }
  for (const block of functions) {
    if (!visited.has(block) && !ruledOut.has(block) && matters.has(block) && isUsed(block))
      visit(block, text.bind(block.parameters ?? [], []), branches.isAskedFor(block) ? 'certain' : 'handler', [])
  }
  return found
}

const from = (folder: string, path: string): string =>
  folder === '.' || path.startsWith('/') ? path : `${folder}/${path}`

function movedTo(folder: string, effect: Effect): Effect {
  if (effect.kind === 'remove') return { ...effect, paths: effect.paths.map((path) => from(folder, path)) }
  if (effect.kind === 'copy')
    return {
      ...effect,
      sources: effect.sources.map((path) => from(folder, path)),
      destination: from(folder, effect.destination),
    }
  if (effect.kind === 'write') return { ...effect, path: from(folder, effect.path) }
  return effect.kind === 'run' || effect.kind === 'script'
    ? { ...effect, cwd: from(folder, effect.cwd ?? '.') }
    : effect
}
