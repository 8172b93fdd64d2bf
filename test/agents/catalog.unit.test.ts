import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENT_FILE_PATTERNS } from '../../src/catalog/agent-files.js'
import { AGENT_NAMES, AGENTS } from '../../src/catalog/catalog.js'
import { entriesFor } from '../../src/install/agents/wiring.js'
import { gitignoreMatcher } from '../../src/policy/forbidden-targets.js'
import { CLIENTS } from '../clients/clients.mjs'

/** The rows of the table under this heading, each as its cells. */
function tableUnder(heading) {
  const section = readFileSync('docs/agents.md', 'utf8').split(`# ${heading}\n`)[1].split('\n#')[0]
  const rows = section.match(/^\|.*/gm).slice(2)
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  )
}
const yesNo = (fact) => expect.stringMatching(fact ? /^yes/ : /^no/)

test("the docs' tables say what the catalog says", () => {
  const eachAgent = (cellsOf) => AGENT_NAMES.map((name) => cellsOf(AGENTS[name], name))
  expect(tableUnder('Agents')).toEqual(
    eachAgent(({ title, wiring, protocol, trust }, name) => [
      title,
      name,
      wiring.file,
      expect.stringMatching(protocol.canAsk({ permission_mode: 'default' }) ? /^asks/ : /^denies/),
      trust,
    ]),
  )
  expect(tableUnder('What Guardian sees')).toEqual(
    eachAgent(({ title, protocol }) => {
      const events = Object.values(protocol.events)
      return [
        title,
        yesNo(events.includes('tool-failed') || protocol.failureIn),
        yesNo(events.includes('compaction')),
        expect.any(String),
      ]
    }),
  )
  expect(tableUnder('Settings files')).toEqual(
    Object.values(AGENTS)
      .filter(({ wiring }) => wiring.accepts)
      .map(({ title, wiring }) => [
        title,
        ...['starts with a byte order mark', 'is in UTF-16', 'has comments', 'has a trailing comma'].map((form) =>
          yesNo(wiring.accepts.includes(form)),
        ),
      ]),
  )
  expect(tableUnder('Which clients have really run')).toEqual(
    eachAgent(({ title }, name) => [
      title,
      expect.stringMatching(name in CLIENTS ? /^\d/ : /^not run/),
      expect.any(String),
    ]),
  )
})

test.each(AGENT_NAMES)('%s: no tool has two kinds, and each wired command is short', (name) => {
  const { tools, wiring } = AGENTS[name]
  const names = Object.values(tools).flat()
  expect(names).toEqual([...new Set(names)])
  for (const { entry } of wiring.kind === 'settings' ? entriesFor(name, wiring) : [])
    expect((entry.hooks?.[0].command ?? entry.command ?? entry.bash).length).toBeLessThan(180)
})

test("the agents' files hold all wiring, and no worktree or local file", () => {
  const isListed = gitignoreMatcher(AGENT_FILE_PATTERNS)
  expect(AGENT_NAMES.filter((name) => !isListed(AGENTS[name].wiring.file))).toEqual([])
  const others = [
    '.claude/worktrees/a/src/a.ts',
    '.claude/settings.local.json',
    'CLAUDE.local.md',
    '.github/workflows/ci.yml',
    '.vscode/settings.json',
  ]
  expect(others.filter(isListed)).toEqual([])
})

test.each([
  ['codex', '.codex/config.toml', '[features]\nhooks = false # slow\n', true],
  ['codex', '.codex/config.toml', 'model = "x"\r\n[ features ]\r\n"codex_hooks"=false', true],
  ['codex', '~/.codex/config.toml', 'features.hooks = false', true],
  ['codex', '.codex/config.toml', 'features = { web = true, hooks = false }', true],
  ['codex', '.codex/config.toml', '[features]\n# hooks = false\nplugin_hooks = false\n[other]\nhooks = false', false],
  ['copilot', '.github/copilot/settings.local.json', '{"disableAllHooks":true}', true],
  ['copilot', '.vscode/settings.json', '{"chat.hookFilesLocations":{".github/hooks":false}}', true],
  ['copilot', '.vscode/settings.json', '{"chat.hookFilesLocations":{".claude/settings.json":false}}', false],
  ['copilot', '.vscode/settings.json', '{"chat.useHooks":false}', true],
  ['gemini', '~/.gemini/settings.json', '{"hooksConfig":{"disabled":["safety-hooks"]}}', true],
  ['droid', '~/.factory/hooks.json', '{"hooksDisabled":true}', true],
  ['droid', '~/.factory/settings.json', '{"hooks":{"hooksDisabled":true}}', true],
  ['droid', '.factory/settings.local.json', '{"hooksDisabled":true}', false],
  ['qwen', '.qwen/settings.json', '{"disableAllHooks":true}', true],
])('%s with %s holding %j is switched off: %s', (agent, file, content, isOff) => {
  const text = (path) => (path === file ? content : '')
  const found = AGENTS[agent].switchedOff({ text, json: (path) => JSON.parse(text(path) || '{}') })
  expect(found).toEqual(isOff ? expect.stringContaining(file) : undefined)
})

test('the catalog names every descriptor', () => {
  const files = readdirSync(new URL('../../src/catalog/agents', import.meta.url))
  expect(files.toSorted()).toEqual(AGENT_NAMES.map((name) => `${name}.ts`).toSorted())
})
