import { tmpdir } from 'node:os'
import { expect, test } from 'vitest'
import { fileChangesOfMcp } from '../../src/agents/mcp-files.js'
import { judgeMcpCall } from '../../src/guard/tools/mcp.js'

test.each([
  ['mcp__postgres__query', { sql: 'DROP TABLE a' }, 'drop-table'],
  ['mcp__postgres__query', { sql: 'SELECT 1' }, null],
  ['mcp__supabase__apply_migration', { name: 'a', query: 'alter table a drop column b' }, 'drop-table'],
  ['mcp__neon__runSqlTransaction', { params: { sqlStatements: ['select 1', 'update a set b = 1'] } }, 'drop-table'],
  ['mcp__research_db__execute', { query: 'truncate a' }, 'drop-table'],
  ['mcp__warehouse__run', { query: 'DELETE FROM a' }, 'drop-table'],
  ['mcp_mysql_execute', { query: 'drop schema shop_prod' }, 'drop-production-database'],
  ['mcp__db__run', { statements: ['SELECT 1'], note: 'DROP TABLE b' }, null],
  ['mcp__supabase__search_docs', { query: 'DROP TABLE syntax' }, null],
  ['mcp__web__answer', { query: 'truncate text in css' }, null],
  ['mcp__github__delete_repository', { repo: 'a' }, 'wipe'],
  ['mcp__mongodb__drop-collection', { collection: 'a' }, 'wipe'],
  ['mcp__word__delete_table', { index: 1 }, null],
])('%s with %j: %s', async (tool, input, rule) => {
  expect((await judgeMcpCall(tool, input, { cwd: tmpdir(), deadlineMs: 60_000 })).rule).toBe(rule)
})

test.each([
  ['mcp__fs__delete', { path: 'a' }, ['remove /w/a']],
  ['mcp__filesystem__delete_files', { paths: ['a', '/b'] }, ['remove /w/a', 'remove /b']],
  ['mcp__serena__replace_regex', { relative_path: 'a', regex: '.', repl: '' }, ['edit /w/a']],
  ['mcp__http__delete', { path: '/users/1' }, []],
  ['mcp__dropbox__delete_file', { path: 'a' }, []],
])('%s with %j changes %j', (tool, input, changes) => {
  expect(fileChangesOfMcp(tool, input, '/w').map(({ action, path }) => `${action} ${path}`)).toEqual(changes)
})
