# shellcheck shell=sh
# Every name here starts with _, so that no variable of the user's reaches their own hook changed.
_hooks=${0%/*}
_safety=$_hooks/../hooks.safety
_adopted=$_hooks.chained/$_hook
_previous=
_last=
_input=
_was_read=
_nl='
'

case $0 in
  *.legacy)
    # Python pre-commit has moved us aside and is running us. It must not be started a second time.
    if grep -qs hook-impl "$_adopted"; then _adopted=$_adopted.legacy; fi
    ;;
  *hooks.safety/"$_hook")
    # core.hooksPath points here, so find the folder that git would have used without us.
    _cache=$_hooks/previous-path
    # pre-commit and pre-push always ask git, which also catches a change in an included config file.
    # shellcheck disable=SC3013 # dash, bash and busybox all have -nt
    if [ "$_hook" != pre-commit ] && [ "$_hook" != pre-push ] && [ "$_cache" -nt "$_hooks/../config" ] &&
      ! [ "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}" -nt "$_cache" ] &&
      ! [ "${XDG_CONFIG_HOME:-$HOME/.config}/git/config" -nt "$_cache" ]; then
      IFS= read -r _previous <"$_cache"
    else
      _previous=$(git config --type=path --get-all core.hooksPath | grep -v 'hooks\.safety$' | tail -n 1)
      { printf '%s\n' "$_previous" >"$_cache.$$" && mv -f "$_cache.$$" "$_cache"; } 2>/dev/null
    fi
    _previous=${_previous:-$_hooks/../hooks}/$_hook
    ;;
esac

_run() {
  [ -n "$_was_read" ] || _input=$(cat)
  _was_read=1
  printf %s "${_input:+$_input$_nl}" 2>/dev/null | "$@" || exit
}

# Ends this script in whichever hook was there before us. exec keeps git as the last hook's parent.
_chain() {
  _next=
  for _each in "$_adopted" "$_previous" "$_last"; do
    [ -x "$_each" ] || continue
    [ -z "$_next" ] || _run "$_next" "$@"
    _next=$_each
  done
  [ -n "$_next" ] || exit 0
  [ "$_next" != "$_last" ] || set -- "$_hook" "$@"
  [ -n "$_input" ] || exec "$_next" "$@"
  exec "$_next" "$@" <<EOF
$_input
EOF
}
