# The safety-hooks policy. What is in force is the version on the default branch's upstream,
# so an edit here takes effect once it is approved and committed there.
version: 1

# Anything may change on these branches. `*` also matches slashes.
sandbox_branches: [rsi-sandbox-*, rsi-pareto-*]

# These are never rewritten or deleted on any remote.
protected_branches: [main, master]

# No ref is rewritten or deleted on these remotes: names, or URL patterns such as "github.com/acme/live-*".
production_remotes: [production, prod]

# These change only on a sandbox branch or with an approval. They are read as .gitignore reads patterns.
# Put a pattern that starts with * or ! in quotes.
forbidden_targets:
  # A pull request can edit the CI that judges it, so consider these too:
  # - .github/workflows/
  # - .gitlab-ci.yml
  - AGENTS.md
  - 00-Meta/
  - .vault-rsi/
  - 11.11*

# The most that one commit may delete outside a sandbox. Renames and lock files do not count.
mass_deletion:
  # ignore: [dist/, "*.snap"] # generated paths, whose deletion does not count
  files: 100
  lines: 10000

# Refuses a commit that adds a private key, a well-known token or a .env file with a credential, on any branch.
secrets:
  enabled: true
  # ignore: [test/fixtures/]

guard:
  verdicts:
    own-force-push: allow # --force-with-lease over the branch's own commits, as after a rebase
  # allow_recoverable: true # pass what a snapshot can bring back, in place of asking
  # rules:
  #   - { command: make nuke, verdict: block, reason: It empties the shared cache }

# More keys, each optional. docs/policy.md in the safety-hooks package lists them all.
#
# approvers: # SSH public keys, whose signed approvals hold in every clone, in CI and on the server
#   - ssh-ed25519 AAAA... lead@example.com
#
# snapshots: { enabled: true, file_megabytes: 10, total_megabytes: 500, days: 14, exclude: [] }
#
# features:
#   rsi: { kind: rsi, scripts: [evolve.sh] }
#
# model:
#   backend: anthropic # nothing leaves the machine until this is set
