import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, vi } from 'vitest'
import { PROJECT } from '../support/environment.mjs'
import { answers } from '../support/model-server.js'
import { scratchRepository } from '../support/scratch.js'

const CLOCK = join(PROJECT, 'test/support/clock-preload.cjs')

export const DAY = 86_400_000
export const MANUAL = { auto_review: { enabled: false } }

export const codeLines = (count, name = 'value') =>
  Array.from({ length: count }, (_, index) => `export const ${name}${index} = ${index}\n`).join('')

export const suggestion = (text, more = {}) => ({
  text,
  category: 'bug',
  file: 'src/a.ts',
  line: 1,
  confidence: 0.8,
  ...more,
})
export const suggests = (...suggestions) => answers({ suggestions })

export const usageLine = (tokens, more = {}) => {
  const usage = { input_tokens: 4, cache_creation_input_tokens: 6, cache_read_input_tokens: tokens - 10 }
  return `${JSON.stringify({ type: 'assistant', message: { usage: { ...usage, output_tokens: 900 } }, ...more })}\n`
}

/** A repository in which the built program hears Claude Code's hooks and runs Guardian's commands. */
export async function watchedRepository(config, env = {}) {
  const repo = await scratchRepository()
  const memory = join(repo.work, '.git/safety-hooks/guardian')
  if (config) repo.write('.guardian/config.json', JSON.stringify(config))
  let ahead = 0
  let calls = 0
  const options = () => ({
    env: { ...env, CLOCK_AHEAD_MS: `${ahead}`, NODE_OPTIONS: `--require "${CLOCK}"` },
  })
  const guardian = (...args) => repo.cli(['guardian', ...args], options())

  async function json(...args) {
    const { stdout, stderr, exitCode } = await guardian(...args, '--json')
    expect(exitCode, stderr).toBe(0)
    return JSON.parse(stdout)
  }

  /** Each step gives what the user and the agent heard. */
  function session(id = 'session-1') {
    async function hook(hook_event_name, fields = {}) {
      const origin = { session_id: id, cwd: repo.work, transcript_path: join(repo.root, `${id}.jsonl`) }
      const input = JSON.stringify({ ...origin, permission_mode: 'default', hook_event_name, ...fields })
      const { stdout, stderr, exitCode } = await repo.cli(['agent', 'claude'], { ...options(), input })
      expect(exitCode, stderr).toBe(0)
      const answer = JSON.parse(stdout || '{}')
      expect(JSON.stringify(answer)).not.toMatch(/"(?:decision|permissionDecision|continue)"/)
      return { user: answer.systemMessage ?? '', agent: answer.hookSpecificOutput?.additionalContext ?? '', stderr }
    }
    const tool = (event, tool_name, tool_input, rest) =>
      hook(event, { tool_name, tool_input, tool_use_id: `toolu_${calls++}`, ...rest })
    return {
      hook,
      transcript: (text) => repo.write(`../${id}.jsonl`, text),
      prompt: (prompt) => hook('UserPromptSubmit', { prompt }),
      run: (command = 'ls', stdout = '') =>
        tool('PostToolUse', 'Bash', { command }, { tool_response: { stdout, stderr: '' } }),
      fail: (error) => tool('PostToolUseFailure', 'Bash', { command: 'npm test' }, { error: `Exit code 1\n${error}` }),
      write(path, content) {
        repo.write(path, content)
        const tool_response = { type: 'create', structuredPatch: [], originalFile: null }
        return tool('PostToolUse', 'Write', { file_path: join(repo.work, path), content }, { tool_response })
      },
      edit(path) {
        const input = { file_path: join(repo.work, path), old_string: 'a', new_string: 'b' }
        return tool('PostToolUse', 'Edit', input, { tool_response: { structuredPatch: [{ lines: ['-a', '+b'] }] } })
      },
    }
  }

  return {
    ...repo,
    guardian,
    json,
    session,
    pass(milliseconds) {
      ahead += milliseconds
    },
    /** Everything that Guardian has on disk, as one text. */
    stored: () =>
      readdirSync(memory, { recursive: true })
        .filter((name) => /\.jsonl?$/.test(name))
        .map((name) => readFileSync(join(memory, name), 'utf8'))
        .join(''),
    reviewStarted: () => existsSync(join(memory, 'auto-review.json')),
    reviewEnded: () =>
      vi.waitFor(() => expect(readFileSync(join(memory, 'auto-review.json'), 'utf8')).toContain('"running":false'), {
        timeout: 60_000,
      }),
  }
}
