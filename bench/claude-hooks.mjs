import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PROJECT } from '../test/support/environment.mjs'

const PEER = `node '${join(PROJECT, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js')}' hook --claude-code`

/** A pushed repository of 1,000 files with one edit, and the means to call its hooks as Claude Code does. */
export function wiredRepository({ root, run, sh }, name, policy = '') {
  const work = join(root, name)
  sh(`git init -q --bare ${name}.git; git init -q ${name}; cd ${name}; git remote add origin ../${name}.git
      for folder in $(seq 20); do mkdir d$folder; for file in $(seq 50); do seq 200 >d$folder/f$file.txt; done; done
      safety-hooks install --agent claude; echo '${policy}' >>.vault-rsi/config/rsi-config.yml
      git add -A; git -c core.hooksPath=/dev/null -c hook.pre-commit.enabled=false \
        -c hook.reference-transaction.enabled=false commit -qm first; git push -qu origin main
      sleep 1; git status; seq 5 >>d1/f1.txt`)
  const { hooks } = JSON.parse(readFileSync(join(work, '.claude/settings.json'), 'utf8'))
  const optionsOf = (event, call) => ({
    cwd: work,
    env: { CLAUDE_PROJECT_DIR: work, CC_SAFETY_NET_NO_UPDATE_CHECK: '1' },
    input: JSON.stringify({
      session_id: 'bench',
      cwd: work,
      hook_event_name: event,
      permission_mode: 'default',
      ...call,
    }),
  })
  const hooksFor = (event, { tool_name = '' }) =>
    hooks[event].filter(({ matcher = '' }) => new RegExp(matcher).test(tool_name)).flatMap((entry) => entry.hooks)

  /** The milliseconds that it took. Throws on the wrong answer, so that a hook which does nothing cannot win. */
  function time(command, event, call, stops = false) {
    const start = performance.now()
    const answer = run('sh', ['-c', command], optionsOf(event, call))
    if (/"(ask|deny)"/.test(answer) !== stops)
      throw new Error(`${command} answered ${answer || 'nothing'} to ${JSON.stringify(call)}`)
    return performance.now() - start
  }
  /** Runs each hook of an event in turn, and gives the time of those that the agent waits for. */
  const fire = (event, call, stops) =>
    hooksFor(event, call).reduce((sum, hook) => {
      const taken = time(hook.command, event, call, stops)
      return hook.async ? sum : sum + taken
    }, 0)

  fire('SessionStart', { source: 'startup' })
  return {
    work,
    fire,
    peer: (call, stops) => time(PEER, 'PreToolUse', call, stops),
    /** For `peakMegabytes`. */
    invocationOf: (call) => ['sh', ['-c', hooksFor('PreToolUse', call)[0].command], optionsOf('PreToolUse', call)],
  }
}

export const shellCall = (command) => ({ tool_name: 'Bash', tool_input: { command } })
