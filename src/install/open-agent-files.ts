import { statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { AGENT_FILE_PATTERNS, INSTRUCTION_PATTERNS } from '../catalog/agent-files.js'
import { readIfPresent } from '../fs/files.js'
import { ignoresCase } from '../git/config.js'
import type { Repository } from '../git/repository.js'
import { git, splitLines } from '../git/run.js'
import { gitignoreMatcher } from '../policy/forbidden-targets.js'
import { workTreeTargetMatcher } from '../policy/linked-targets.js'
import type { Policy } from '../policy/schema.js'
import { decodeText } from '../text/decode.js'

const LARGEST_READ = 1024 * 1024

export interface OpenAgentFiles {
  paths: string[]
  /** For forbidden_targets. They cover every one of the paths. */
  patterns: string[]
}

/** The files that steer an agent and that the policy neither forbids nor, with a `!` pattern, leaves open on purpose. */
export function openAgentFiles(repository: Repository, policy: Policy): OpenAgentFiles {
  if (!repository.workTree) return { paths: [], patterns: [] }
  const ignoreCase = ignoresCase(repository)
  const files = new Set(
    splitLines(git(repository, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']), '\0'),
  )
  const isForbidden = workTreeTargetMatcher(repository, policy, ignoreCase)
  const exceptions = policy.forbidden_targets.filter((line) => line.startsWith('!')).map((line) => line.slice(1))
  const isExcepted = gitignoreMatcher(exceptions, ignoreCase)
  const isOpen = (path: string): boolean => !isForbidden(path) && !isExcepted(path)

  const agentFiles = [...files].filter(gitignoreMatcher(AGENT_FILE_PATTERNS, ignoreCase))
  const known = agentFiles.filter(isOpen)
  const instructions = agentFiles.filter(gitignoreMatcher(INSTRUCTION_PATTERNS, ignoreCase))
  const imported = importedBy(repository.workTree, instructions, files).filter(
    (path) => isOpen(path) && !known.includes(path),
  )
  return {
    paths: [...known, ...imported],
    patterns: [
      ...new Set(AGENT_FILE_PATTERNS.filter((pattern) => known.some(gitignoreMatcher([pattern], ignoreCase)))),
      ...imported.map((path) => `/${path.replace(/[*?[\\]/g, '\\$&')}`),
    ],
  }
}

/** What `@path` brings into these files, and into those in turn. Code spans and blocks import nothing. */
function importedBy(workTree: string, instructions: readonly string[], files: ReadonlySet<string>): string[] {
  const reached = new Set(instructions)
  const imported = new Set<string>()
  for (const path of reached) {
    const prose = markdownIn(join(workTree, path)).replace(/^ *(`{3,}|~{3,})[\s\S]*?^ *\1|`[^`\n]*`/gm, '')
    for (const [, written = ''] of prose.matchAll(/(?:^|[\s(*_])@((?:\\ |[^\s#])+)/g)) {
      const name = written.replaceAll('\\ ', ' ')
      // Claude Code reads it from the importing file, and Cursor from the top.
      const target = [posix.dirname(path), '.']
        .flatMap((folder) => [name, name.replace(/[.,;:!?)*_]+$/, '')].map((each) => posix.join(folder, each)))
        .find((candidate) => files.has(candidate))
      if (target) imported.add(target)
      if (target) reached.add(target)
    }
  }
  return [...imported]
}

function markdownIn(file: string): string {
  const stats = /(\.(mdc?|markdown|txt)|rules)$/i.test(file) ? statSync(file, { throwIfNoEntry: false }) : undefined
  return stats?.isFile() && stats.size <= LARGEST_READ ? decodeText(readIfPresent(file) ?? Buffer.alloc(0)) : ''
}
