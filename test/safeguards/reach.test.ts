import { expect, test } from 'vitest'
import { SAFEGUARD_INVENTORY } from '../../src/safeguards/inventory.js'
import { useTeam } from '../support/team.js'

const { copy } = useTeam()

const WORDS = `
fails() { if "$@"; then return 1; fi; }
WIPE='dropdb shop'
stop() { safety-hooks check --json -- "$WIPE" | grep '"id"' | cut -d'"' -f4; }
confirm() { echo 'yes destroy' | safety-hooks confirm "$1" --yes; }
hear() { printf '{"session_id":"s","cwd":"%s","hook_event_name":"%s"%s}' "$PWD" "$@" | safety-hooks agent claude; }
agent_runs() { hear PreToolUse "$(printf ',"tool_name":"Bash","tool_input":{"command":"%s"}' "$1")"; }
step() { agent_runs tool; eval "$1"; hear PostToolUse ',"tool_name":"Bash","tool_input":{"command":"tool"}'; }
`

/** What a user would do to make each sensor fire. A new sensor needs a line here. */
const RECIPES = {
  '01-forbidden-target': 'edit; fails git commit -m x',
  '02-force-push': 'git pull; git commit --amend -m y; fails git push --force',
  '03-mass-deletion': 'git rm -qr data; fails git commit -m x',
  '04-override': 'edit; override git commit -m x',
  '05-forced-branch': 'git switch feat; git commit --amend -m y; git push --force',
  '06-invalid-policy': `git switch $S; echo 'forbiden_targets: []' >>$POLICY; fails git commit -am x`,
  '07-hook-mended': 'rm .git/hooks/pre-commit; save x',
  '08-hook-error': 'mkdir .git/safety-hooks/approvals.jsonl; edit; fails git commit -m x',
  '09-guard-stop': 'stop',
  '10-guard-confirmed': 'confirm $(stop)',
  '11-guard-rejected': 'safety-hooks reject $(stop)',
  '12-guard-pass-by-memory': 'for round in 1 2 3; do confirm $(stop); agent_runs "$WIPE"; done; agent_runs "$WIPE"',
  '13-agent-hook-error': 'echo torn | fails safety-hooks agent claude',
  '14-gate-closed': 'fails safety-hooks gate check',
  '15-gate-tripped': 'safety-hooks gate disable --reason drill',
  // The scratch folder's stand-in for the client always fails.
  '16-model-unavailable': 'SAFETY_HOOKS_MODEL_BACKEND=claude-cli safety-hooks guardian check src/a.txt',
  '17-guardian-error': 'rm -rf .git/safety-hooks/guardian; touch .git/safety-hooks/guardian; hear Stop',
  '18-snapshot-failed': 'touch .git/safety-hooks/snapshots; step true',
  '19-work-lost': "echo idea >notes.md; step 'rm notes.md'",
  '20-target-changed': "step 'echo more >>AGENTS.md'",
  '21-secret': 'ssh-keygen -q -t ed25519 -N "" -f key; git add key; fails git commit -m x',
  '22-guard-pass-recoverable': `echo 'guard: { allow_recoverable: true }' >$POLICY; override git commit -am x; git pull --rebase; override git push; echo idea >notes.md; agent_runs 'rm notes.md'`,
}

test.each(SAFEGUARD_INVENTORY.map(({ name }) => name))('%s is reached through the built program', async (name) => {
  expect(RECIPES).toHaveProperty([name])
  const team = copy()
  await team.sh(`export SAFETY_HOOKS_RUN_ID=recipe; ${WORDS}${RECIPES[name]}`)
  const { events } = JSON.parse(await team.sh('safety-hooks log --run recipe --json'))
  expect(events.map((event) => event.name)).toContain(name)
})
