import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

const PACKAGES = [
  '@anthropic-ai/claude-code',
  '@openai/codex',
  '@google/gemini-cli',
  '@github/copilot',
  'opencode-ai',
  '@qwen-code/qwen-code',
  '@earendil-works/pi-coding-agent',
  `@factory/cli-linux-${process.arch}`,
]

/** Installs the newest clients into a temporary folder, or uses those already installed under TEST_CLIENTS_FOLDER. */
export default function fetchClients(project) {
  if (Number.parseInt(process.versions.node, 10) < 22) throw new Error('Qwen Code and Pi need Node 22 or later.')
  const given = process.env.TEST_CLIENTS_FOLDER
  const folder = given ? resolve(given) : mkdtempSync(join(tmpdir(), 'safety-hooks-clients-'))
  // No install script runs: no code of theirs may run outside the namespace.
  const install = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES]
  if (!given) execFileSync('npm', install, { stdio: 'inherit' })
  const modules = join(folder, 'node_modules')
  for (const name of PACKAGES)
    console.log(name, JSON.parse(readFileSync(join(modules, name, 'package.json'), 'utf8')).version)
  project.provide('clientModules', modules)
  return () => given || rmSync(folder, { recursive: true, force: true })
}
