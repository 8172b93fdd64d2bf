import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import type { HookName } from '../git/hook-scripts.js'
import { draftCommit } from '../git/objects.js'
import type { Repository } from '../git/repository.js'
import { git } from '../git/run.js'
import { makeScratchFolder } from '../git/scratch-folder.js'
import { matchesAny } from '../policy/branches.js'
import { POLICY_FOLDER, POLICY_PATH, type Policy } from '../policy/schema.js'

type Probed = HookName | 'pre-receive'

export interface Probe {
  name: Probed
  /** The rule that refused, if the expected one did. */
  refused: string | undefined
  output: string
}

interface Trial {
  rule: string
  args: string[]
  input: string
}

/** Runs the installed scripts as git would, on changes that exist only in a temporary index and object folder. */
export async function probeHooks(
  repository: Repository,
  policy: Policy,
  scripts: readonly { name: Probed; file: string }[],
): Promise<Probe[]> {
  const scratch = makeScratchFolder(repository)
  try {
    mkdirSync(join(scratch, 'objects'))
    const env = {
      GIT_INDEX_FILE: join(scratch, 'index'),
      GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repository.commonDir, 'objects')),
      SAFETY_HOOKS_CAMPAIGN_DIR: scratch,
      SKIP_RSI_HOOK: '',
    }
    const trials = prepareTrials(repository, policy, env)
    const probes: Probe[] = []
    for (const { name, file } of scripts) {
      const { rule, args, input } = trials[name]
      if (rule === '') continue
      const { exitCode, all } = await execa(file, args, { cwd: repository.cwd, env, input, all: true, reject: false })
      const refused = exitCode !== 0 && all.includes(`refused (${rule}`) ? rule : undefined
      probes.push({ name, refused, output: all.trim().split('\n')[0] || `exit code ${exitCode}` })
    }
    return probes
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

function prepareTrials(repository: Repository, policy: Policy, env: Record<string, string>): Record<Probed, Trial> {
  const place = { cwd: repository.cwd, env }
  const stage = (path: string, content: string): string => {
    const blob = git(place, ['hash-object', '-w', '--stdin'], { input: content })
    git(place, ['update-index', '--add', '--cacheinfo', `100644,${blob},${path}`])
    return git(place, ['write-tree'])
  }
  const before = draftCommit(place, stage('trial', 'trial\n'), [])
  const after = draftCommit(place, stage(`${POLICY_FOLDER}/trial`, 'trial\n'), [before])
  // The one change that pre-commit refuses on every branch, sandboxes and unborn ones too.
  stage(POLICY_PATH, 'trial: [\n')
  const branch = policy.protected_branches
    .map((pattern) => pattern.replace(/[*?]/g, '1'))
    .find((name) => matchesAny(name, policy.protected_branches))
  const ref = `refs/heads/${branch ?? 'safety-hooks-trial'}`
  return {
    'pre-commit': { rule: 'invalid-policy', args: [], input: '' },
    'reference-transaction': { rule: 'forbidden-target', args: ['prepared'], input: `${before} ${after} ${ref}\n` },
    'pre-receive': { rule: branch ? 'force-push' : '', args: [], input: `${after} ${before} ${ref}\n` },
    'pre-push': {
      rule: branch ? 'force-push' : '',
      args: ['trial', 'trial'],
      input: `${ref} ${before} ${ref} ${after}\n`,
    },
  }
}
