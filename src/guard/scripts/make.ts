import { dirname, resolve } from 'node:path'
import type { EffectOf } from '../effects.js'
import { type Invocation, pathFrom } from '../shell/host.js'
import { isKnown, once } from '../shell/values.js'
import type { Job, Read, ScriptFiles } from './files.js'
import { stemOf, wordsOf } from './make-variables.js'
import { Makefile } from './makefile.js'

const DEFAULT_FILES = ['GNUmakefile', 'makefile', 'Makefile']
const TARGETS_LIMIT = 500

/** One line of a recipe, as the shell gets it. */
interface RecipeLine {
  name: string
  text: string
  undecided: boolean
  env: Record<string, string>
}

/** The recipes that make would run, in order. A line is trusted where the committed Makefile gives the same one. */
export function makeJobs(effect: EffectOf<'make'>, call: Invocation, files: ScriptFiles): Job[] {
  const folder = pathFrom(call.cwd, effect.folder)
  const linesBy = (read: Read): RecipeLine[] => {
    const environment = { ...process.env, ...call.env, MAKECMDGOALS: effect.goals.join(' ') }
    const makefile = new Makefile(folder, read, (pattern) => files.glob(pattern, folder), environment, effect.variables)
    if (effect.files.length > 0) for (const file of effect.files) makefile.include(file)
    else DEFAULT_FILES.some((file) => files.current(resolve(folder, file)) !== undefined && makefile.include(file))
    return recipesOf(makefile, effect, (name) => files.exists(resolve(folder, name)))
  }
  const committed = once(() => new Set(linesBy(files.committed).map(({ name, text }) => `${name}\n${text}`)))
  return (isKnown(folder) ? linesBy(files.current) : []).map(({ name, text, undecided, env }) => ({
    name,
    args: [],
    effect: { kind: 'script', text, cwd: folder, env },
    undecided,
    isTrusted: () => committed().has(`${name}\n${text}`),
  }))
}

function recipesOf(makefile: Makefile, effect: EffectOf<'make'>, exists: (name: string) => boolean): RecipeLine[] {
  const { rules, variables } = makefile
  const rulesFor = (target: string): typeof rules => rules.filter(({ targets }) => targets.includes(target))
  const phony = new Set(rulesFor('.PHONY').flatMap(({ prerequisites }) => prerequisites))
  const lines: RecipeLine[] = []
  const seen = new Set<string>()
  const build = (target: string, goal: string, inherited: Record<string, string>): void => {
    if (seen.has(target) || seen.size > TARGETS_LIMIT || !isKnown(target)) return
    seen.add(target)
    const named = rulesFor(target)
    // A pattern rule is followed for a goal only. For prerequisites, it compiles them.
    const needsPattern = target === goal && !named.some(({ recipe }) => recipe.length > 0)
    const stemIn = ({ targets }: (typeof rules)[number]): string | undefined =>
      targets.flatMap((pattern) => (pattern.includes('%') && stemOf(pattern, target)) || [])[0]
    const pattern = needsPattern && !phony.has(target) ? rules.find(stemIn) : undefined
    const stem = (pattern && stemIn(pattern)) ?? ''
    const own = pattern ? [...named, pattern] : named
    const prerequisites = own.flatMap((rule) => rule.prerequisites.map((word) => word.replace('%', stem)))
    const specific = { ...inherited, ...makefile.targetVariables.get(target), ...effect.variables }
    for (const prerequisite of prerequisites) build(prerequisite, goal, specific)
    const isFile = !phony.has(target) && exists(target)
    if (isFile && prerequisites.length === 0) return
    const mayBeUpToDate = isFile && !prerequisites.some((prerequisite) => phony.has(prerequisite))
    const [first = '', all = ''] = [prerequisites[0], prerequisites.join(' ')]
    const locals = { ...specific, '@': target, '@D': dirname(target), '<': first, '^': all, '?': all, '*': stem }
    const names = [...makefile.exported, ...Object.keys(effect.variables)]
    const env = Object.fromEntries(names.map((name) => [name, variables.expand(`$(${name})`, locals)]))
    const name = target === goal ? `make ${goal}` : `make ${goal} (${target})`
    const recipe = own
      .flatMap((rule) => rule.recipe)
      .flatMap(({ line, undecided }) =>
        variables
          .expand(line, locals)
          .split(/(?<!\\)\n/)
          .map((text) => ({ name, text: text.replace(/^[\s@+-]+/, ''), undecided: undecided || mayBeUpToDate, env })),
      )
    const [head] = recipe
    if (head && rulesFor('.ONESHELL').length > 0)
      lines.push({ ...head, text: recipe.map(({ text }) => text).join('\n') })
    else lines.push(...recipe)
  }
  const firstTarget = rules.flatMap(({ targets }) => targets).find((target) => !/^\.[^/]*$|%/.test(target))
  const defaults = wordsOf(
    variables.values.has('.DEFAULT_GOAL') ? variables.expand('$(.DEFAULT_GOAL)') : (firstTarget ?? ''),
  )
  for (const goal of effect.goals.length > 0 ? effect.goals : defaults) build(goal, goal, {})
  return lines
}
