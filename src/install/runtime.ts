import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import launcher from '../../templates/hooks/run.sh'
import { agentFilterFiles } from '../agents/filter/generate.js'
import { UserError } from '../errors.js'
import { namesIn } from '../fs/files.js'
import type { Repository } from '../git/repository.js'
import { hasRuntime, programFile, readInstallation, runtimeFolderOf, writeInstallation } from '../state/installation.js'
import { stateFolderOf } from '../state/store.js'
import type { Step } from './file-steps.js'
import { removeStep, shown, together, writeStep } from './file-steps.js'

/** What uninstall removes from the state folder. The rest is the user's record. */
export const RUNTIME_ENTRIES = [
  'runtime',
  'run',
  'node-path',
  'filter.sh',
  'checked',
  'staged',
  'passed',
  'links',
  'installation.json',
  'last-override',
  'pre-receive',
]

/** The installed version, if it is newer than this program. */
export function newerRuntime(repository: Repository): string | undefined {
  const installed = hasRuntime(repository) ? readInstallation(repository)?.version : undefined
  const release = (version: string): string => version.replace(/[-+].*/, '')
  return installed && release(installed).localeCompare(release(PROGRAM_VERSION), 'en', { numeric: true }) > 0
    ? installed
    : undefined
}

export function planRuntime(repository: Repository, defaultBranch: string): Step[] {
  const source = dirname(programFile())
  const entry = basename(programFile())
  const runtime = runtimeFolderOf(repository)
  const state = stateFolderOf(repository)
  // Parts are named by their content and the entry point comes last, so the old copy works until the new one is whole.
  const files = [...namesIn(source).filter((name) => /\.(bin|cjs|txt)$/.test(name) && name !== entry), entry]
  const filter = agentFilterFiles()
  const isUsableCache = (name: string): boolean =>
    name.endsWith('.cache') && files.some((file) => name.startsWith(`${file}.`))
  const recorded = readInstallation(repository)
  const installation = { version: PROGRAM_VERSION, defaultBranch }
  const record = { description: 'record the version', apply: () => writeInstallation(repository, installation) }
  return together(`copy safety-hooks ${PROGRAM_VERSION} to ${shown(state)}`, [
    ...(recorded?.version === PROGRAM_VERSION && recorded.defaultBranch === defaultBranch ? [] : [record]),
    ...writeStep(join(state, 'node-path'), `${process.execPath}\n`),
    ...writeStep(join(state, 'run'), launcher),
    ...files.flatMap((name) => writeStep(join(runtime, name), readFileSync(join(source, name)))),
    // After the program, since an older one would not take a call over from the filter.
    ...Object.entries(filter).flatMap(([name, text]) => writeStep(join(runtime, name), text)),
    ...namesIn(runtime)
      .filter((name) => !files.includes(name) && !(name in filter) && !isUsableCache(name))
      .flatMap((name) => removeStep(join(runtime, name))),
  ])
}

/** Runs the program that the hooks run, which may be another version than this one. */
export function runInstalledCopy(repository: Repository, args: readonly string[]): void {
  const { status } = spawnSync('sh', [join(stateFolderOf(repository), 'run'), ...args], {
    cwd: repository.cwd,
    stdio: 'inherit',
  })
  if (status !== 0)
    throw new UserError('The installed copy of safety-hooks failed. Run install without --hooks-only to replace it.')
}
