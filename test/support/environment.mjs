import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const PROJECT = dirname(dirname(dirname(fileURLToPath(import.meta.url))))
export const CLI = join(PROJECT, 'dist/cli.cjs')

/** Options for a git that runs no hook, from a file or from its config. */
export const NO_HOOKS = ['pre-commit', 'pre-push', 'reference-transaction'].reduce(
  (options, event) => `${options} -c hook.${event}.enabled=false`,
  '-c core.hooksPath=/dev/null',
)
/** Where our hooks can be started by hand, on any git. */
export const HOOK_SCRIPTS = '.git/hooks.safety/from-config'

const GIT_CONFIG = `[user]
name = Tester
email = tester@example.invalid
[init]
defaultBranch = main
[pull]
rebase = false
[core]
fsync = none
[maintenance]
auto = false
`

/** Makes a home folder under `root`, and returns variables that inherit nothing from git, an agent or a login. */
export function scratchEnvironment(root) {
  const home = join(root, 'home')
  const bin = join(root, 'bin')
  for (const folder of [home, bin]) mkdirSync(folder)
  writeFileSync(join(home, '.gitconfig'), GIT_CONFIG)
  symlinkSync(CLI, join(bin, 'safety-hooks'))
  // Shadows any real client on PATH, so that nothing here can reach a live model.
  writeFileSync(join(bin, 'claude'), '#!/bin/sh\necho "no claude in tests" >&2\nexit 127\n', { mode: 0o755 })
  return {
    PATH: [bin, process.env.PATH, join(PROJECT, 'node_modules/.bin')].join(delimiter),
    HOME: home,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_EDITOR: 'true',
    ...(process.env.TEST_REF_FORMAT && { GIT_DEFAULT_REF_FORMAT: process.env.TEST_REF_FORMAT }),
  }
}
