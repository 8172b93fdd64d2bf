#!/bin/sh
# Builds safety-hooks in this clone, if its source has changed, and installs it in other repositories.
set -eu

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 2
}

command -v git >/dev/null || fail 'git 2.39 or later is needed, and there is none on PATH.'
command -v npm >/dev/null || fail 'Node 20 or later is needed, with npm, and there is none on PATH.'
node -e 'process.exitCode = parseInt(process.versions.node) < 20 ? 1 : 0' || fail "Node 20 or later is needed, and this is $(node --version)."

# Every repository is checked before any is changed.
repositories=0
for path; do
  case $path in -*) break ;; esac
  git -C "$path" rev-parse --git-dir >/dev/null || fail "$path is not in a git repository."
  repositories=$((repositories + 1))
done
[ "$repositories" -gt 0 ] || fail 'usage: ./install.sh REPOSITORY... [--agent NAME]...'

unset CDPATH
here=$(cd -- "$(dirname -- "$0")" && pwd)

# Runs a command unless the file $1 shows that it has already run on inputs with the checksum $2.
unless_done() {
  record=$1 inputs=$2
  shift 2
  [ "$(cat "$record" 2>/dev/null)" != "$inputs" ] || return 0
  "$@"
  printf '%s\n' "$inputs" >"$record"
}

build() {
  echo 'Building safety-hooks...' >&2
  (unless_done node_modules/.installed-from "$(cksum <package-lock.json) $(uname -sm)" \
    npm ci --include=dev --ignore-scripts --no-audit --no-fund)
  npm run --silent build
}

(
  cd "$here"
  sources=$(find src templates scripts package.json package-lock.json -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  [ -s dist/cli.cjs ] || rm -f dist/.built-from
  unless_done dist/.built-from "$sources" build
)

status=0
while [ "$repositories" -gt 0 ]; do
  path=$1 repositories=$((repositories - 1))
  shift
  (shift "$repositories" && cd -- "$path" && exec node "$here/dist/cli.cjs" install "$@") || status=$?
  [ "$repositories" -eq 0 ] || echo
done
exit "$status"
