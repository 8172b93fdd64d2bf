import { mergeBases } from '../git/history.js'
import { branchOf, isZeroId, listRefs, resolveCommit } from '../git/refs.js'
import { splitLines } from '../git/run.js'
import { isProtectedBranch, isSandboxBranch } from '../policy/branches.js'
import { judgeUpdate } from '../rules/judge.js'
import type { Violation } from '../rules/rule.js'
import type { MovingRef } from '../rules/trust/trust.js'
import { trustFor } from '../rules/trust/trust.js'
import { localUpdate } from '../rules/update.js'
import { keepAutostash, repairAutostash } from './autostash.js'
import { type GitHookCall, type HookOutcome, NOTHING_FOUND, overrideIsSet } from './hook.js'
import { remediesForMove } from './remedies/move.js'

const SYMBOLIC = 'ref:'

interface Line extends MovingRef {
  old: string
}

export async function referenceTransaction(call: GitHookCall): Promise<HookOutcome> {
  if (call.args[0] !== 'prepared') return NOTHING_FOUND
  const lines = splitLines(call.input)
    .map((line): Line => {
      const [old = '', id = '', name = ''] = line.split(' ')
      return { old, id, name }
    })
    // Refusing a deletion or a no-op breaks gc and stash, and can lose a branch.
    .filter(({ old, id }) => id !== old && !isZeroId(id))
  const moving = lines.filter(({ name, id }) => name.startsWith('refs/remotes/') && !id.startsWith(SYMBOLIC))
  const refused: { violations: Violation[]; ref: string; to: string }[] = []
  const judgeLine = lineJudge(call, moving)
  for (const line of lines) {
    const violations = await judgeLine(line)
    if (violations.length > 0) refused.push({ violations, ref: line.name, to: line.id.replace(SYMBOLIC, '') })
  }
  const [first] = refused
  const autostash = repairAutostash(call.repository, lines)
  if (!first) return NOTHING_FOUND
  if (autostash && !overrideIsSet()) keepAutostash(call.repository, autostash, first.to)
  return {
    violations: refused.flatMap(({ violations }) => violations),
    remedies: () => remediesForMove(call, { ...first, autostash }),
  }
}

function lineJudge({ repository, inForce }: GitHookCall, moving: MovingRef[]): (line: Line) => Promise<Violation[]> {
  let branches: Map<string, string> | undefined
  // No old value does not mean a new branch.
  const currentValue = ({ old, name }: Line): string | undefined => {
    if (!isZeroId(old) && !old.startsWith(SYMBOLIC)) return old
    branches ??= new Map(listRefs(repository, ['refs/heads']).map((ref) => [ref.name, ref.id]))
    return branches.get(name)
  }
  return async (line) => {
    const branch = branchOf(line.name)
    if (branch === undefined) return []
    const current = currentValue(line)
    const to = line.id.startsWith(SYMBOLIC) ? resolveCommit(repository, line.id.slice(SYMBOLIC.length)) : line.id
    if (!to || to === current || (!current && !isProtectedBranch(inForce.policy, branch))) return []
    const trust = trustFor(repository, inForce, branch, { moving })
    // A protected branch that is deleted and made again answers to its upstream.
    const from =
      current ?? (trust.hasUpstream ? (mergeBases(repository, to, trust.tips)[0] ?? trust.currentTips[0]) : undefined)
    const exempt = isSandboxBranch(inForce.policy, branch)
    return from ? judgeUpdate(localUpdate(repository, inForce, { branch, from, to, trust, exempt })) : []
  }
}
