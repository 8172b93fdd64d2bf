import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { PROJECT } from '../support/environment.mjs'
import { scratch } from '../support/scratch.js'
import { matchOutput, stepsOf, withRealIds } from './transcript.js'

const SHOP = `
git init -q --bare ../shop.git; git init -q; git remote add origin ../shop.git
mkdir src; echo 'Run the tests before each commit.' >AGENTS.md; echo '# Shop' >README.md
echo 'export const total = 0' >src/cart.js; printf '.env\nnode_modules\n' >.gitignore
git add -A; git commit -qm 'Open the shop'; git push -qu origin main
`
const GUARDED = `${SHOP}safety-hooks install; git add -A; git commit -qm 'Add safety-hooks'; git push -q`

// One step of Claude Code: its hook before, the command unless that stops it, and its hook after.
const AGENT = `agent() { node '${PROJECT}/test/docs/agent-step.mjs' "$@"; }`

test.each([
  ['README.md', SHOP],
  ['docs/getting-started.md', SHOP],
  ['docs/overnight.md', GUARDED],
  ['docs/getting-work-back.md', GUARDED],
  ['docs/team.md', GUARDED],
  ['docs/gating.md', GUARDED],
])('%s shows what its commands print', async (page, given) => {
  const folder = scratch()
  await folder.sh(given)
  const steps = stepsOf(readFileSync(page, 'utf8'))
  expect(steps.length).toBeGreaterThan(3)
  // The folder and the exported variables last from one command to the next.
  const session = `${folder.root}/session.sh`
  folder.write(session, '')
  const remember = `trap '{ export -p; printf "cd %q\\n" "$PWD"; } >"${session}"' EXIT`
  const realIds = new Map()
  for (const { command, shown } of steps) {
    const script = `exec 2>&1; . "${session}"; ${remember}; ${AGENT}\n${withRealIds(command, realIds)}`
    const { exitCode, stdout } = await folder.exec('bash', ['-c', script], { env: { TZ: 'UTC' } })
    const output = stdout.replaceAll(folder.work, '/home/you/shop').replaceAll(folder.root, '/home/you')
    if (shown === undefined) expect(exitCode, `${command}\n${output}`).toBe(0)
    else {
      const ids = matchOutput(shown, output)
      expect.soft(ids ? shown : `${output}\n`, `$ ${command}`).toBe(shown)
      for (const [id, real] of ids ?? []) realIds.set(id, real)
    }
  }
})
