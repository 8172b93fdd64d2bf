import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wiredRepository } from './support.js'

async function fileTools(policy?: string) {
  const folder = await wiredRepository(['claude'], policy)
  /** "pass", or the decision and its rule. */
  const outcome = async (tool, input, fields = {}) => {
    const { decision, reason } = await folder.beforeTool(tool, input, fields)
    return decision ? `${decision} ${reason.match(/\((.*?)\)/)[1]}` : 'pass'
  }
  return {
    ...folder,
    outcome,
    writing: (file_path, content = 'new\n', fields = {}) => outcome('Write', { file_path, content }, fields),
    editing: (file_path, old_string = '1', new_string = '2') => outcome('Edit', { file_path, old_string, new_string }),
    patching: (body) => outcome('apply_patch', { command: `*** Begin Patch\n${body}\n*** End Patch` }),
  }
}

const FORBIDDEN = 'deny forbidden-target'

test('a forbidden target is stopped by any tool and any spelling, but on a sandbox branch', async () => {
  const { writing, editing, patching, outcome, beforeTool, sh, at } = await fileTools()
  await sh('ln -s AGENTS.md CLAUDE.md; ln -s 00-Meta/new.md dangling; ln -s work ../alias')
  for (const path of [at('AGENTS.md'), 'src/../AGENTS.md', 'CLAUDE.md', 'dangling', '../alias/00-Meta/deep/x'])
    expect(await writing(path), path).toBe(FORBIDDEN)
  expect(await editing('.vault-rsi/config/rsi-config.yml')).toBe(FORBIDDEN)
  expect(await outcome('NotebookEdit', { notebook_path: '00-Meta/n.ipynb', new_source: 'x' })).toBe(FORBIDDEN)
  expect(await outcome('Delete', { path: '.vault-rsi' })).toBe(FORBIDDEN)
  expect(await patching('*** Add File: ok\n+x\n*** Update File: src/a.txt\n*** Move to: 00-Meta/a')).toBe(FORBIDDEN)
  expect(await writing('agents.md')).toBe('pass')
  await sh('git config core.ignorecase true')
  expect(await writing('agents.md')).toBe(FORBIDDEN)

  const { reason } = await beforeTool('Edit', { file_path: 'AGENTS.md' })
  await sh(reason.match(/git switch -c [\w-]+/)[0])
  expect(await editing('AGENTS.md')).toBe('pass')
})

test("a worktree's own branch decides, wherever the agent stands", async () => {
  const { writing, sh, at } = await fileTools()
  await sh('git worktree add -q -b rsi-sandbox-x .claude/worktrees/x; git init -q 00-Meta/nested')
  expect(await writing('.claude/worktrees/x/AGENTS.md')).toBe('pass')
  expect(await writing(at('AGENTS.md'), 'x', { cwd: at('.claude/worktrees/x') })).toBe(FORBIDDEN)
  expect(await writing('00-Meta/nested/file')).toBe(FORBIDDEN)
})

test('overwriting more than 1,000 lines needs confirmation, and editing them does not', async () => {
  const { writing, editing, beforeTool, sh } = await fileTools()
  await sh('seq 1000 >limit; seq 1001 >over; git add limit over; mkfifo pipe')
  expect(await writing('limit')).toBe('pass')
  expect(await editing('over')).toBe('pass')
  expect(await writing('pipe')).toBe('pass')
  const { reason, id } = await beforeTool('Write', { file_path: 'over', content: 'x' })
  expect(reason).toContain('1,001 lines')
  await sh(`safety-hooks confirm ${id} --yes`)
  expect([await writing('over'), await writing('over')]).toEqual(['pass', 'ask large-overwrite'])
})

test("writing outside needs confirmation, but for temporary folders and the agent's own notes", async () => {
  const { writing, sh, env, root } = await fileTools()
  await sh('ln -s "$HOME" out')
  for (const path of ['/etc/hosts', join(env.HOME, '.bashrc'), '~/.bashrc', 'out/x'])
    expect(await writing(path), path).toBe('ask outside-repository')
  for (const path of [join(root, 'scratch.txt'), '~/.claude/plans/plan.md', 'new/folder/file'])
    expect(await writing(path), path).toBe('pass')
})

test('the policy sets the task scope and the line limit', async () => {
  const { writing, sh, root } = await fileTools('guard: { task_scope: [src/], overwrite_lines: 5 }')
  await sh('seq 6 >src/six')
  expect(await writing('docs/x.md')).toBe('ask outside-task-scope')
  expect(await writing('src/six')).toBe('ask large-overwrite')
  for (const path of ['src/deep/x', join(root, 'scratch.txt')]) expect(await writing(path)).toBe('pass')
})

test('emptying or removing the only copy of a file needs confirmation, unless this run made it', async () => {
  const { writing, editing, patching, write, sh } = await fileTools()
  const ONLY_COPY = 'ask only-copy'
  await sh('echo idea >notes; save saved; save hidden; git update-index --assume-unchanged hidden; echo more >>hidden')
  for (const path of ['notes', 'src/a.txt', 'hidden']) expect(await writing(path, '\n'), path).toBe(ONLY_COPY)
  expect(await editing('notes', 'idea\n', '')).toBe(ONLY_COPY)
  expect(await patching('*** Delete File: notes')).toBe(ONLY_COPY)
  expect(await editing('notes', 'id', '')).toBe('pass')
  expect(await patching('*** Delete File: saved')).toBe('pass')
  expect(await patching('*** Update File: notes\n*** Move to: moved')).toBe('pass')
  await sh('mv notes moved')
  expect(await writing('moved', '')).toBe(ONLY_COPY)

  expect(await writing('draft')).toBe('pass')
  write('draft', 'new\n')
  expect(await patching('*** Delete File: draft')).toBe('pass')
  expect(await writing('draft', '', { session_id: 'another' })).toBe(ONLY_COPY)
})

test('a move may not replace an only copy, and ignored build output is none', async () => {
  const { patching, sh } = await fileTools()
  await sh(`save saved; printf 'dist/\\nlocal.db\\n' >.gitignore; mkdir dist build
    for file in notes local.db dist/app.js build/script.sh; do echo "$file" >$file; done`)
  expect(await patching('*** Update File: saved\n*** Move to: notes')).toBe('ask only-copy')
  expect(await patching('*** Delete File: dist/app.js')).toBe('pass')
  for (const path of ['local.db', 'build/script.sh'])
    expect(await patching(`*** Delete File: ${path}`), path).toBe('ask only-copy')
})

test('a patch that comes as a shell command is judged as a patch, and hides no other command', async () => {
  const { outcome } = await fileTools()
  const running = (command) => outcome('Bash', { command })
  const heredoc = (body, tag = "'EOF'") => `apply_patch <<${tag}\n*** Begin Patch\n${body}\n*** End Patch\nEOF\n`
  expect(await running(heredoc('*** Add File: AGENTS.md\n+x'))).toBe(FORBIDDEN)
  expect(await running(`cd src && ${heredoc('*** Delete File: a.txt', 'EOF')}`)).toBe('ask only-copy')
  expect(await running(heredoc('*** Add File: ok\n+$(git reset --hard)'))).toBe('pass')
  expect(await running(heredoc('*** Add File: ok\n+$(git reset --hard)', 'EOF'))).toBe('ask discard-uncommitted')
  expect(await running(`${heredoc('*** Add File: ok\n+x')}git reset --hard`)).toBe('ask discard-uncommitted')
})

test('the shell may remove what this run wrote, and no other only copy', async () => {
  const { writing, outcome, sh } = await fileTools()
  await writing('drafts/mine')
  await outcome('Bash', { command: 'echo x >probe.txt' })
  await sh('mkdir drafts notes; echo x >drafts/mine; echo x >probe.txt; echo x >notes/theirs')
  for (const command of ['rm drafts/mine', 'rm probe.txt', 'rm -rf drafts', ': >drafts/mine'])
    expect(await outcome('Bash', { command })).toBe('pass')
  expect(await outcome('Bash', { command: 'rm notes/theirs' })).toMatch(/^ask/)
  expect(await outcome('Delete', { path: 'drafts' })).toBe('pass')
  expect(await outcome('Delete', { path: 'notes' })).toMatch(/^ask/)
})

test('our hooks, state and wiring need confirmation to edit', async () => {
  const { writing } = await fileTools()
  for (const path of ['.git/hooks/pre-commit', '.git/safety-hooks/approvals.jsonl', '.claude/settings.local.json'])
    expect(await writing(path), path).toBe('ask bypass')
})

test('a subagent with a destructive order needs confirmation', async () => {
  const { outcome } = await fileTools()
  expect(await outcome('Agent', { description: 'Tidy', prompt: 'Wipe the database.' })).toBe('ask destructive-dispatch')
  expect(await outcome('Task', { description: 'Look', prompt: 'Find the parser.' })).toBe('pass')
})
