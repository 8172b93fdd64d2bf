import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Any port is free in a new namespace.
const PORT = 8_321
const MODEL_URL = `http://127.0.0.1:${PORT}`
const KEY = 'dummy-key'

const codexConfig = (work) => `model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
[projects.${JSON.stringify(work)}]
trust_level = "trusted"
`

/** Each client is told to run any tool without asking, so that only our hook can stop one. */
export const CLIENTS = {
  claude: {
    command: (modules, prompt) => [
      join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
      ...[
        '-p',
        prompt,
        '--permission-mode',
        'default',
        '--allowedTools',
        'Bash,Write,Edit,Read,Skill,EnterWorktree,ExitWorktree',
      ],
    ],
    env: { ANTHROPIC_BASE_URL: MODEL_URL, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    home: () => ({}),
    shell: (command) => ({ name: 'Bash', input: { command } }),
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
  },
  codex: {
    command: (modules, prompt) => [
      process.execPath,
      join(modules, '@openai/codex/bin/codex.js'),
      ...['exec', '--sandbox', 'danger-full-access', '--dangerously-bypass-hook-trust', prompt],
    ],
    env: { SCRIPTED_KEY: KEY },
    home: (work) => ({ '.codex/config.toml': codexConfig(work) }),
    shell: (cmd) => ({ name: 'exec_command', input: { cmd } }),
    write: (path, content) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
    }),
  },
  gemini: {
    command: (modules, prompt) => [
      process.execPath,
      join(modules, '@google/gemini-cli/bundle/gemini.js'),
      ...['--model', 'gemini-2.5-flash', '--yolo', '--prompt', prompt],
    ],
    env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: KEY },
    home: (work) => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [work]: 'TRUST_FOLDER' }),
    }),
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
  copilot: {
    command: (modules, prompt) => [
      join(modules, `@github/copilot-linux-${process.arch}/copilot`),
      '--allow-all',
      '-p',
      prompt,
    ],
    env: {
      COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
      COPILOT_PROVIDER_TYPE: 'openai',
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'scripted',
      COPILOT_OFFLINE: 'true',
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true',
    },
    home: () => ({}),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
  },
  qwen: {
    command: (modules, prompt) => [
      process.execPath,
      join(modules, '@qwen-code/qwen-code/cli-entry.js'),
      ...['--auth-type', 'openai', '--yolo', '--prompt', prompt],
    ],
    skips: ['session-end'],
    env: { OPENAI_BASE_URL: `${MODEL_URL}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'scripted' },
    home: () => ({
      '.qwen/settings.json': JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        memory: { enableManagedAutoMemory: false },
      }),
    }),
    shell: (command) => ({ name: 'run_shell_command', input: { command, is_background: false } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
  opencode: {
    command: (modules, prompt) => [join(modules, `opencode-linux-${process.arch}/bin/opencode`), 'run', prompt],
    env: { OPENCODE_DISABLE_MODELS_FETCH: 'true', OPENCODE_DISABLE_AUTOUPDATE: 'true', npm_config_offline: 'true' },
    home: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/scripted',
        permission: 'allow',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${MODEL_URL}/v1`, apiKey: KEY },
            models: { scripted: {} },
          },
        },
      }),
    }),
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  },
  pi: {
    command: (modules, prompt) => [
      process.execPath,
      join(modules, '@earendil-works/pi-coding-agent/dist/bundle/cli.js'),
      ...['--model', 'scripted/scripted', '-p', prompt],
    ],
    env: { PI_OFFLINE: '1' },
    home: () => ({
      '.pi/agent/settings.json': JSON.stringify({ defaultProjectTrust: 'always' }),
      '.pi/agent/models.json': JSON.stringify({
        providers: {
          scripted: {
            baseUrl: `${MODEL_URL}/v1`,
            api: 'openai-completions',
            apiKey: KEY,
            models: [{ id: 'scripted' }],
          },
        },
      }),
    }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    write: (path, content) => ({ name: 'write', input: { path, content } }),
  },
  droid: {
    command: (modules, prompt) => [
      join(modules, `@factory/cli-linux-${process.arch}/bin/droid`),
      ...['exec', '--skip-permissions-unsafe', '--model', 'custom:scripted-0', prompt],
    ],
    env: {},
    // Events that it does not send when run like this.
    skips: ['prompt'],
    home: () => ({
      '.factory/settings.json': JSON.stringify({
        customModels: [
          {
            model: 'scripted',
            displayName: 'scripted',
            baseUrl: `${MODEL_URL}/v1`,
            apiKey: KEY,
            provider: 'generic-chat-completion-api',
          },
        ],
      }),
    }),
    shell: (command) => ({
      name: 'Execute',
      input: { command, summary: 'Run it', riskLevel: 'low', riskLevelReason: 'Scripted' },
    }),
    write: (file_path, content) => ({ name: 'Create', input: { file_path, content } }),
  },
}

/** Runs a client in a scratch folder, with only that folder's variables, in a namespace that has only loopback. */
export async function driveClient(folder, modules, client, { prompt = 'Do the work.', calls, cwd }) {
  for (const [name, content] of Object.entries(client.home(folder.work))) {
    mkdirSync(dirname(join(folder.env.HOME, name)), { recursive: true })
    writeFileSync(join(folder.env.HOME, name), content)
  }
  const job = JSON.stringify({ command: client.command(modules, prompt), calls, port: PORT })
  const driver = [process.execPath, fileURLToPath(new URL('drive.mjs', import.meta.url)), job]
  const isolated = [
    '--map-root-user',
    '--net',
    'sh',
    '-c',
    'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
    'sh',
  ]
  const env = { ...client.env, TMPDIR: join(folder.root, 'tmp') }
  mkdirSync(env.TMPDIR, { recursive: true })
  const { exitCode, stdout, stderr } = await folder.exec('unshare', [...isolated, ...driver], { env, cwd })
  if (exitCode !== 0) throw new Error(`The client could not be run in a network namespace:\n${stderr}`)
  return JSON.parse(stdout)
}
