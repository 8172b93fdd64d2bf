# shellcheck shell=sh
# shellcheck disable=SC2154 # set by the hook and the compiled policy
# `git commit` runs pre-commit and then reference-transaction. A note spares the second a look at the same change.

# Comes before the index is read, so that whatever writes it later leaves it no older than the note.
_note_staged() {
  { printf '%s\n' "$PPID ${GIT_AUTHOR_DATE-} $_from $_filter_id ${GIT_INDEX_FILE-}" 1<>"$_state/staged"; } 2>/dev/null
  [ ! -e "${GIT_INDEX_FILE-}.lock" ] || _withdraw_staged
}

_withdraw_staged() { { echo 1<>"$_state/staged"; } 2>/dev/null; }

# Whether this git is committing, with $1 as the one parent, the very index that pre-commit has passed.
# shellcheck disable=SC3013 # dash, bash and busybox all have -nt
_commits_what_was_staged() {
  [ -n "${GIT_AUTHOR_DATE-}" ] && [ -r "$_state/staged" ] && IFS= read -r _line <"$_state/staged" || return 1
  case $_line in "$PPID $GIT_AUTHOR_DATE $1 "*) _line=${_line#*" $1 "} ;; *) return 1 ;; esac
  _filter_id=${_line%% *} _index=${_line#* }
  [ -f "$_index" ] && [ "$_state/staged" -nt "$_index" ] || return 1
  [ -f "${GIT_DIR:-.git}/HEAD" ] && [ ! -e "${GIT_DIR:-.git}/MERGE_HEAD" ] && _read_caller || return 1
  case $_caller in *--am*) return 1 ;; *git*commit*) ;; *) return 1 ;; esac
}
