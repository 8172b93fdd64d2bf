// Usage: agent-step.mjs COMMAND    Runs a command as Claude Code would, and prints what the hooks show the user.
import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'

const [command] = process.argv.slice(2)
const call = {
  session_id: '7c1e40d2',
  tool_use_id: randomUUID(),
  cwd: process.cwd(),
  permission_mode: 'bypassPermissions',
  tool_name: 'Bash',
  tool_input: { command },
}

function hook(hook_event_name, more) {
  const input = JSON.stringify({ ...call, hook_event_name, ...more })
  const answer = JSON.parse(execFileSync('git', ['safety-hooks', 'agent', 'claude'], { input }).toString() || '{}')
  const { permissionDecision, permissionDecisionReason } = answer.hookSpecificOutput ?? {}
  const said = permissionDecisionReason ?? answer.systemMessage
  if (said) console.log(said)
  return permissionDecision
}

if (!['deny', 'ask'].includes(hook('PreToolUse'))) {
  const env = { ...process.env, CLAUDE_CODE_SESSION_ID: call.session_id }
  const { stdout, stderr } = spawnSync('bash', ['-c', command], { encoding: 'utf8', env })
  hook('PostToolUse', { tool_response: { stdout, stderr } })
}
