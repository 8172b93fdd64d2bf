import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { CLI } from '../support/environment.mjs'
import { scratchRepository } from '../support/scratch.js'
import { CLIENTS, driveClient } from './clients.mjs'

test.each([false, true])('the claude-cli back end reads real Claude Code, with verbose set to %s', async (verbose) => {
  const folder = await scratchRepository()
  const modules = inject('clientModules')
  await folder.sh('put src/b.txt; rm ../bin/claude')
  symlinkSync(CLIENTS.claude.command(modules)[0], join(folder.root, 'bin/claude'))
  const critic = {
    command: () => [CLI, 'review', '--staged', '--json'],
    env: { ...CLIENTS.claude.env, SAFETY_HOOKS_MODEL_BACKEND: 'claude-cli' },
    home: () => ({ '.claude/settings.json': JSON.stringify({ verbose }) }),
  }
  const calls = [{ name: 'StructuredOutput', input: { findings: [], verdict: 'approve', confidence: 0.93 } }]
  const { output, request } = await driveClient(folder, modules, critic, { calls })
  expect(JSON.parse(output)).toMatchObject({ cause: 'model-approved', confidence: 0.93 })
  const tools = JSON.parse(request).tools.map(({ name }) => name)
  expect(tools.filter((name) => name !== 'DeferredToolPlaceholder')).toEqual(['StructuredOutput'])
})
