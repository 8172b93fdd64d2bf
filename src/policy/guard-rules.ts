// Apart from the schema, which takes milliseconds to load.

/** Each of the guard's rules by its id, with the verdict that it gives. A team's own rule gives the one that it names. */
export const GUARD_RULES = {
  block: [
    'drop-production-database',
    'find-delete-unfiltered',
    'forbidden-target',
    'force-push-production',
    'force-push-protected',
    'remove-root-or-home',
    'reset-to-protected-upstream',
  ],
  'needs-confirm': [
    'bypass',
    'clean-untracked',
    'delete-remote-branch',
    'delete-unmerged-branch',
    'destructive-dispatch',
    'discard-uncommitted',
    'drop-database',
    'drop-stash',
    'drop-table',
    'expire-reflog',
    'force-push',
    'large-overwrite',
    'only-copy',
    'outside-repository',
    'outside-task-scope',
    'overwrite-uncommitted',
    'remove-many-files',
    'remove-repository',
    'remove-uncommitted',
    'rewrite-history',
    'strand-commits',
    'team-rule',
    'unknown-target',
    'unreadable',
    'wipe',
  ],
} as const

export type GuardRuleId = (typeof GUARD_RULES)[keyof typeof GUARD_RULES][number]
