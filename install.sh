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

# Whether the file $1 records that its step last ran on inputs with the checksum $2.
is_current() { [ "$(cat "$1" 2>/dev/null)" = "$2" ]; }

(
  cd "$here"
  sources=$(find src templates scripts package.json package-lock.json -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  if [ -s dist/cli.cjs ] && is_current dist/.built-from "$sources"; then exit 0; fi
  echo 'Building safety-hooks...' >&2
  packages="$(cksum <package-lock.json) $(uname -sm)"
  if ! is_current node_modules/.installed-from "$packages"; then
    npm ci --include=dev --ignore-scripts --no-audit --no-fund
    echo "$packages" >node_modules/.installed-from
  fi
  npm run --silent build
  echo "$sources" >dist/.built-from
)

status=0
while [ "$repositories" -gt 0 ]; do
  path=$1 repositories=$((repositories - 1))
  shift
  (shift "$repositories" && cd -- "$path" && exec node "$here/dist/cli.cjs" install "$@") || status=$?
  [ "$repositories" -eq 0 ] || echo
done
exit "$status"
