import { dirname } from 'node:path'
import { pathWithin, realPathOf } from '../../fs/files.js'
import { gitignoreMatcher } from '../../policy/forbidden-targets.js'
import { repositoryAround } from '../../state/repository-around.js'
import { shellQuote } from '../../text/shell-quote.js'
import { listSome, plural } from '../../text/words.js'
import { bypassStop } from '../bypass.js'
import type { Effect } from '../effects.js'
import type { Setting } from '../engine.js'
import { type JudgeOptions, judgeAction } from '../engine.js'
import { contentsOf } from '../loss/file-contents.js'
import { switchKeyIn } from '../our-files.js'
import { fileWrittenAt, inRealFolder, isAgentNote, isTemporary, workTreeRootOf } from '../places.js'
import type { Host } from '../shell/host.js'
import type { Judgement, Stop } from '../verdict.js'
import type { FileChange } from './file-change.js'
import { toolInvocation } from './invocation.js'

/** Judges a file tool's call by the effects that it shares with `rm`, `>` and `sed -i`. */
export async function judgeFileChanges(given: readonly FileChange[], options: JudgeOptions): Promise<Judgement> {
  const changes = given.map((change) => ({ ...change, path: inRealFolder(change.path) }))
  const folder = realPathOf(options.cwd)
  const nameOf = (path: string): string => pathWithin(folder, path) || path
  const described = changes.map(({ action, path }) => `${action} ${shellQuote(nameOf(path))}`)
  const walk = (host: Host, cwd: string): void => {
    for (const change of changes) host.apply(effectOf(change), toolInvocation(cwd), () => undefined)
  }
  const ownStops = (setting: Setting): Stop[] =>
    changes.flatMap((change) => limitStops(change, nameOf(change.path), setting))
  const restate = (stop: Stop): Stop => {
    const isOfFile = changes.some(({ path }) => stop.lost?.kind === 'files' && stop.lost.paths[0] === realPathOf(path))
    return isOfFile && stop.rule.endsWith('-uncommitted') ? { ...stop, rule: 'only-copy' } : stop
  }
  const description = `file tool: ${described.join(', ')}`
  const judgement = await judgeAction({ description, walk, isQuick: true, ownStops, restate }, options)
  if (judgement.verdict === 'allow') return judgement
  const { diffOf } = await import('./diff.js')
  const diff = changes.map((change) => diffOf(change, nameOf(change.path))).join('\n')
  // A yes to one edit of the rules or the wiring is no yes to another.
  const isOfRules = judgement.bypass || judgement.rule === 'forbidden-target'
  return { ...judgement, diff, stakes: { ...judgement.stakes, ...(isOfRules && { [`edit:${diff}`]: 1 }) } }
}

function effectOf(change: FileChange): Effect {
  const { path } = change
  if (change.action === 'remove') return { kind: 'remove', paths: [path], recursive: true }
  // A file that is only moved here, its content unseen, is not one that this run made.
  if (change.action === 'write' && change.content === undefined) return { kind: 'write', path, mode: 'touch' }
  // Giving a file's whole new text is how agents edit, so only emptying it counts as replacing it.
  const content = (): string => (change.action === 'write' ? (change.content ?? '') : change.added)
  return { kind: 'write', path, mode: empties(change) ? 'replace' : 'edit', content }
}

function empties(change: FileChange & { action: 'write' | 'edit' }): boolean {
  if (change.action === 'write') return change.content?.trim() === ''
  if (change.added.trim() !== '' || change.removed.trim() === '') return false
  const squeezed = (text: string): string => text.replace(/\s+/g, '')
  const present = contentsOf(realPathOf(change.path))?.start.toString() ?? ''
  return squeezed(present).replaceAll(squeezed(change.removed), '') === ''
}

/** The policy's limits on where and how much a file tool writes, whether or not anything would be lost. */
function limitStops(change: FileChange, name: string, setting: Setting): Stop[] {
  const { task_scope: scope, overwrite_lines: limit } = setting.policy.guard
  // Removing a link leaves what it points at.
  const real = change.action === 'remove' ? change.path : fileWrittenAt(change.path)
  const inner = pathInProject(real, setting)
  const stops: Stop[] = []
  const stop = (rule: Stop['rule'], loss: string, amount = 1, lost?: Stop['lost']): number =>
    stops.push({ rule, loss, lost, target: name, stakes: { [`${rule}:${real}`]: amount } })
  if (inner === undefined && !isTemporary(real) && !isAgentNote(real))
    stop('outside-repository', `${real} is outside this repository and the temporary folders.`)
  if (inner && scope.length > 0 && !gitignoreMatcher(scope)(inner))
    stop('outside-task-scope', `${inner} is outside the policy's task scope: ${listSome(scope, 10)}.`)
  const written = change.action === 'edit' ? change.added : change.action === 'write' ? change.content : undefined
  if (written && switchKeyIn(change.path)?.test(written))
    stops.push(bypassStop(`This setting in ${name} switches off the hooks that safety-hooks relies on`, name))
  const lines = (change.action === 'write' && contentsOf(real)?.lines) || 0
  if (lines > limit) {
    const loss = `This replaces all ${plural(lines, 'line')} of ${name}, and the limit is ${plural(limit, 'line')}. An edit of only the lines that change passes.`
    stop('large-overwrite', loss, lines, { kind: 'files', paths: [real] })
  }
  return stops
}

/** From the root of the project, or of the worktree of it that holds the file. */
function pathInProject(real: string, { project, cwd, deadline }: Setting): string | undefined {
  deadline.remaining()
  const root = workTreeRootOf(dirname(real))
  const isWorktree = project && root && root !== project.cwd && repositoryAround(root)?.commonDir === project.commonDir
  return pathWithin(isWorktree ? root : (project?.cwd ?? cwd), real)
}
