import type { Command } from 'commander'

export interface CommandEntry {
  /** What follows `git safety-hooks` in the help. */
  example: string
  /** `register` gives the command its description, options and action. */
  load(): Promise<{ register(command: Command): void }>
}

/** Every command, under its heading in the help: everyday ones first. */
export const COMMAND_GROUPS: Record<string, Record<string, CommandEntry>> = {
  'Every day': {
    status: { example: 'status', load: () => import('./status.js') },
    approve: { example: 'approve --staged --reason "Read it"', load: () => import('./approve.js') },
    confirm: { example: 'confirm 3f9a1c', load: () => import('./confirm.js') },
    reject: { example: 'reject 3f9a1c', load: () => import('./reject.js') },
    check: { example: "check -- 'git reset --hard'", load: () => import('./check.js') },
  },
  'Get work back': {
    undo: { example: 'undo', load: () => import('./undo.js') },
    snapshots: { example: 'snapshots notes.md', load: () => import('./snapshots.js') },
    restore: { example: 'restore c41f09a notes.md', load: () => import('./restore.js') },
    snapshot: { example: 'snapshot --message "Before the migration"', load: () => import('./snapshot.js') },
  },
  'Set up': {
    install: { example: 'install --agent claude', load: () => import('./install.js') },
    doctor: { example: 'doctor', load: () => import('./doctor.js') },
    verify: { example: 'verify --base origin/main --head HEAD', load: () => import('./verify.js') },
    completion: { example: 'completion bash', load: () => import('./completion.js') },
    uninstall: { example: 'uninstall', load: () => import('./uninstall.js') },
  },
  'Gate automation that changes its own rules': {
    gate: { example: 'gate status', load: () => import('./gate.js') },
    review: { example: 'review rsi-sandbox-prompts', load: () => import('./review.js') },
    queue: { example: 'queue list', load: () => import('./queue.js') },
    promote: { example: 'promote rsi-sandbox-prompts', load: () => import('./promote.js') },
  },
  'See what happened': {
    log: { example: 'log --since 12h', load: () => import('./log.js') },
    guardian: { example: 'guardian status', load: () => import('./guardian.js') },
    census: { example: 'census', load: () => import('./census.js') },
    safeguard: { example: 'safeguard add retry-exhausted', load: () => import('./safeguard.js') },
  },
  'Called by agents': {
    agent: { example: 'agent claude <payload.json', load: () => import('./agent.js') },
  },
}

export const COMMANDS = new Map(Object.values(COMMAND_GROUPS).flatMap((group) => Object.entries(group)))
