import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { inject, onTestFinished } from 'vitest'
import { writeAtomically } from '../../src/fs/files.js'
import { CLI, scratchEnvironment } from './environment.mjs'
import { runProgram } from './run-program.js'

export const POLICY = '.vault-rsi/config/rsi-config.yml'

const SHELL_WORDS = `
POLICY=${POLICY}
put() { mkdir -p "$(dirname "$1")"; echo "\${2:-$1}" >>"$1"; git add -- "$1"; }
save() { put "$@"; git commit -qm "$1"; }
logs() { find "$(git rev-parse --git-common-dir)" -name SAFEGUARDS_LOG.txt -exec cat {} +; }
`

/** A temporary folder with its own home. Commands start in `<root>/work`. The caller removes it. */
export function createScratch(parent = tmpdir()) {
  const root = realpathSync(mkdtempSync(join(parent, 'safety-hooks-')))
  const env = scratchEnvironment(root)
  const work = join(root, 'work')
  mkdirSync(work)

  /** As `runProgram`, with `cwd` from `work` and `env` added to the scratch variables. */
  const exec = (program, args, options = {}) =>
    runProgram(program, args, { ...options, cwd: resolve(work, options.cwd ?? '.'), env: { ...env, ...options.env } })
  /** Runs bash with `put FILE [LINE]`, `save FILE [LINE]`, `logs` and `safety-hooks`, and stops at the first failure. */
  const attempt = (script, options) => exec('bash', ['-ec', SHELL_WORDS + script], options)

  return {
    root,
    work,
    env,
    exec,
    attempt,
    /** As `attempt`, but must succeed. Gives stdout. */
    async sh(script, options) {
      const result = await attempt(script, options)
      if (result.exitCode !== 0) throw new Error(`${script}\nexited with ${result.exitCode}:\n${result.all}`)
      return result.stdout
    },
    cli: (args, options) => exec(process.execPath, [CLI, ...args], options),
    read: (path) => readFileSync(resolve(work, path), 'utf8'),
    write(path, content, options) {
      mkdirSync(dirname(resolve(work, path)), { recursive: true })
      writeFileSync(resolve(work, path), content, options)
    },
    remove() {
      execFileSync('rm', ['-rf', root])
    },
  }
}

/** A scratch folder that is removed when the current test ends. */
export function scratch() {
  const created = createScratch()
  onTestFinished(created.remove)
  return created
}

/**
 * Runs `setUp` in a scratch folder, unless a test of this run has asked for the same `recipe`, which must therefore
 * hold all that the outcome depends on. Gives a function that copies the outcome into a scratch folder.
 */
export async function setUpOnce(recipe, setUp) {
  const note = join(inject('runFolder'), createHash('sha256').update(JSON.stringify(recipe)).digest('hex'))
  if (!existsSync(note)) {
    const original = createScratch(inject('runFolder'))
    await setUp(original)
    const { stdout } = await original.exec('grep', ['-rlIF', '--', original.root, '.'], { cwd: '..' })
    writeAtomically(note, JSON.stringify({ root: original.root, namedIn: stdout.split('\n').filter(Boolean) }))
  }
  const { root, namedIn } = JSON.parse(readFileSync(note, 'utf8'))
  return (copy = scratch()) => {
    execFileSync('cp', ['-a', ...readdirSync(root).filter((name) => name !== 'bin'), copy.root], { cwd: root })
    // Or the hooks would find that the repository has moved.
    for (const name of namedIn) copy.write(`../${name}`, copy.read(`../${name}`).replaceAll(root, copy.root))
    return copy
  }
}

/**
 * A scratch repository on main with one commit, which holds AGENTS.md, src/a.txt and the policy if one is given.
 * `then` is a script that takes it further, for a set-up that several tests share: it runs once, and each gets a copy.
 */
export async function scratchRepository(policy?: string, then?: string) {
  async function setUp(folder) {
    if (policy !== undefined) folder.write(POLICY, policy)
    await folder.sh(`git init -q; seq 20 >AGENTS.md; put src/a.txt; git add -A; git commit -qm first\n${then ?? ''}`)
    return folder
  }
  return then === undefined ? setUp(scratch()) : (await setUpOnce([policy, then], setUp))()
}
