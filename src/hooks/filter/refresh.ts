import { join } from 'node:path'
import { readIfPresent, writeAtomically } from '../../fs/files.js'
import type { Repository } from '../../git/repository.js'
import { runGit, splitLines } from '../../git/run.js'
import { teamRulePrecheck } from '../../guard/team-rule-precheck.js'
import { ORIGIN_HEAD, refsNamed } from '../../policy/default-branch.js'
import type { PolicyInForce } from '../../policy/in-force.js'
import { POLICY_PATH } from '../../policy/schema.js'
import { hasRuntime } from '../../state/installation.js'
import { stateFolderOf } from '../../state/store.js'
import { checksum } from '../../text/checksum.js'
import { shellQuote } from '../../text/shell-quote.js'
import { compilePolicy } from './compile.js'

const ABSENT = `*' missing' | ''`

const filterFileOf = (repository: Repository): string => join(stateFolderOf(repository), 'filter.sh')

/** The compiled policy, with the test that tells the filter when another one has come into force. */
function filterScript(repository: Repository, inForce: PolicyInForce): string {
  const { policy, blobs, defaultBranch } = inForce
  const { name, localRef, upstreamRef, upstream, passedOver } = defaultBranch
  const policyAt = (ref: string): string => `${ref}:${POLICY_PATH}`
  // Last, because git stops at it when the branch tracks nothing.
  const pointers = [policyAt(ORIGIN_HEAD), policyAt(`${name}@{upstream}`)]
  const answers = runGit(repository, ['cat-file', '--batch-check=%(objectname)'], { input: `${pointers.join('\n')}\n` })
  const pointedAt = splitLines(answers.stdout.toString()).map((answer) => answer.match(/^[\da-f]+$/)?.[0])
  // Wherever the chosen version turns up next, it is still the one in force.
  const blobOrChosen = (seen: string | undefined): string =>
    [...new Set([seen ?? ABSENT, blobs.chosen ?? []].flat())].join(' | ')
  const dependsOnHistory = upstream && blobs.upstream && blobs.chosen !== blobs.upstream
  const watched: [name: string, accepted: string][] = [
    ...passedOver.flatMap(refsNamed).map((ref): [string, string] => [ref, ABSENT]),
    ...(dependsOnHistory ? [[upstreamRef, upstream.id] satisfies [string, string]] : []),
    [policyAt(upstreamRef), blobOrChosen(blobs.upstream)],
    [policyAt(localRef), blobOrChosen(blobs.local)],
    ...pointers.map((pointer, index): [string, string] => [pointer, blobOrChosen(pointedAt[index])]),
  ]
  const refs = [ORIGIN_HEAD, ...passedOver.flatMap(refsNamed), upstreamRef, localRef]
  const script = `# Compiled from the policy in force. The hooks write it again when that changes.
${compilePolicy(policy, upstreamRef)}
_no_team_rule_applies() { ! ${teamRulePrecheck(policy)}; }
_watched_refs=${shellQuote(refs.join(' '))}
_find_policy_blobs() {
  git cat-file '--batch-check=%(objectname)' <<'END OF NAMES'
${watched.map(([name]) => name).join('\n')}
END OF NAMES
}
_policy_is_current() {
${watched.map(([, accepted], index) => `  case \${${index + 1}-} in (${accepted}) ;; *) return 1 ;; esac`).join('\n')}
}
`
  return `${script}_filter_id=${checksum(script)}\n`
}

export function refreshFilter(repository: Repository, inForce: PolicyInForce): void {
  if (!hasRuntime(repository)) return
  try {
    const script = filterScript(repository, inForce)
    if (readIfPresent(filterFileOf(repository))?.toString() !== script)
      writeAtomically(filterFileOf(repository), script)
  } catch {
    // A filter that is out of date knows it, and hands everything over.
  }
}
