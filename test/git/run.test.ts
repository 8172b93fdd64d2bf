import { expect, test } from 'vitest'
import { askingGitOnce, GitTimeoutError, git, limitGitCalls } from '../../src/git/run.js'
import { scratch, scratchRepository } from '../support/scratch.js'

test('a question is asked once during a look, and again after a change or the look', async () => {
  const { work, env, read } = await scratchRepository()
  const place = { cwd: work, env: { ...env, GIT_TRACE: `${work}/../trace` } }
  const branches = () => git(place, ['for-each-ref', '--format=%(refname:short)'])
  const typeOf = (input) => git(place, ['cat-file', '--batch-check=%(objecttype)'], { input })
  await askingGitOnce(() => {
    expect([branches(), typeOf('HEAD'), typeOf('HEAD:src'), branches()]).toEqual(['main', 'commit', 'tree', 'main'])
    git(place, ['branch', 'other'])
    expect(branches()).toBe('main\nother')
  })
  branches()
  expect(read('../trace').match(/for-each-ref/g)).toHaveLength(3)
})

test('a git that has hung leaves later calls only a moment, whatever their own limit', () => {
  const { write, work, env } = scratch()
  write('../bin/git', '#!/bin/sh\nexec sleep "$1"\n', { mode: 0o755 })
  const place = { cwd: work, env }
  limitGitCalls(2_000)
  expect(() => git(place, ['600'])).toThrow(GitTimeoutError)
  expect(() => git(place, ['1'], { timeoutMs: 60_000 })).toThrow(GitTimeoutError)
})
