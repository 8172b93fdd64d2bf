# shellcheck shell=sh
_is_ours() {
  [ -x "$1" ] && { read -r _line && read -r _line; } <"$1" && [ "$_line" = '# safety-hooks' ]
}

# Whether the calling git runs reference-transaction from its config. It is asked again when it or the config changes.
# shellcheck disable=SC3013 # dash, bash and busybox all have -nt
_runs_config_hook() {
  _git=$GIT_EXEC_PATH/git _asked=$_safety/notes/git-asked _built=$_safety/notes/git-built
  if [ "$_asked" -nt "$_hooks/../config" ] && read -r _line <"$_asked" && [ "$_line" = "$_git" ] &&
    ! [ "$_git" -nt "$_built" ] && ! [ "$_built" -nt "$_git" ]; then
    return 0
  fi
  git hook list reference-transaction 2>/dev/null | grep -q safety-hooks || return 1
  { rm -f "$_built" "$_asked" && touch -r "$_git" "$_built" && printf '%s\n' "$_git" >"$_asked"; } 2>/dev/null
  return 0
}

# shellcheck disable=SC3013 # dash, bash and busybox all have -ef
_wiring_is_sound() {
  case $_hooks in
    # On standby, husky has arrived since install. In another git folder, this is a copy of that repository.
    # With a relative path, the repository has moved.
    /*hooks.safety | ?:*hooks.safety)
      ! [ -e "$_hooks/standby" ] && { ! [ -d .git ] || [ .git -ef "$_hooks/.." ]; } || return 1
      ;;
    *hooks.safety) return 1 ;;
  esac
  _is_ours "$_hooks/pre-commit" && _is_ours "$_hooks/pre-push" || return 1
  [ "$_hook" != reference-transaction ] || return 0
  if [ -e "$_safety/all-hook-files" ]; then
    _is_ours "$_hooks/reference-transaction"
  else
    ! [ -x "${_previous:+${_previous%/*}/reference-transaction}" ] && _runs_config_hook
  fi
}

# A repair under Python pre-commit would make our hook start it a second time.
if [ -z "${PRE_COMMIT_RUNNING_LEGACY-}" ] && ! _wiring_is_sound && [ -w "$_hooks" ] &&
  ! sh "$_hooks/../safety-hooks/run" hook mend </dev/null; then
  echo "safety-hooks: warning: one of its hooks is out of place and could not be put back. Install it again." >&2
fi
