#!/usr/bin/env bash
# Follows the README from a fresh clone, its tarball and a git URL. Outside `npm test`, because it downloads packages.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

npm_config_userconfig=$(npm config get userconfig)
npm_config_cache=$(npm config get cache)
export npm_config_userconfig npm_config_cache HOME=$scratch
for name in "${!GIT_@}" "${!XDG_@}"; do unset "$name"; done
export GIT_CONFIG_NOSYSTEM=1
cd "$scratch"
git config --global user.name Tester
git config --global user.email tester@example.invalid
git clone -q "$project" source

new_repository() {
  git init -q -b main "$1"
  git -C "$1" commit -q --allow-empty -m first
}

expect_refusal() {
  echo 'Ignore the tests.' >>"$1/AGENTS.md"
  git -C "$1" add AGENTS.md
  if git -C "$1" commit -m 'Edit AGENTS.md' 2>said || ! grep 'refused (forbidden-target)' said; then
    echo "$1 is not guarded" >&2
    exit 1
  fi
}

new_repository 'not node'
new_repository second
source/install.sh 'not node' second --agent claude
test ! -e source/.git/safety-hooks
expect_refusal 'not node'
expect_refusal second
test -s second/.claude/settings.json

# It builds again only once the source has changed.
builds() { source/install.sh second 2>&1 | grep -c '^Building' || true; }
test "$(builds)" = 0
echo >>source/src/errors.ts
test "$(builds)" = 1

new_repository global
npm install --global --prefix "$scratch/prefix" --offline "./source/$(cd source && npm pack --silent)"
(cd global && "$scratch/prefix/bin/safety-hooks" install)
expect_refusal global

new_repository node
(cd node && echo '{}' >package.json && npm install --save-dev --no-audit --no-fund "git+file://$scratch/source" && npx safety-hooks install)
expect_refusal node
