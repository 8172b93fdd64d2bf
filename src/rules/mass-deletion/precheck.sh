# shellcheck shell=sh
# shellcheck disable=SC2154 # set by the hook and the compiled policy
# Whether each --shortstat line in $1 stays within the policy's lines. Leaves the most files in $_files.
_lines_are_few() {
  _files=0
  IFS=$_nl
  # shellcheck disable=SC2086 # one argument a line
  set -- $1
  unset IFS
  for _stat; do
    case $_stat in " "[0-9]*) _stat=${_stat# } ;; *) continue ;; esac
    [ "${_stat%% *}" -le "$_files" ] || _files=${_stat%% *}
    case $_stat in *deletion*) _stat=${_stat##*, } ;; *) continue ;; esac
    [ "${_stat%% *}" -le "$_max_lines" ] || return 1
  done
}

_deletes_little() {
  _lines_are_few "$1" && [ "$_files" -le "$_max_files" ]
}

# Git counts no lines in a file that .gitattributes calls binary. Whether, in the numstat $1, there is none such, or
# the diff that the other arguments give is short even when read as text.
_hides_few_lines() {
  case $_nl$1 in *"$_nl-"*) shift ;; *) return 0 ;; esac
  [ "$(_git_diff "$@" --diff-filter=DMT --text -U0 -- | LC_ALL=C grep -ac '^-')" -le "$_max_lines" ]
}

_diff_deletes_little() {
  _lines_are_few "$_diff" && _hides_few_lines "$_diff" "$@" || return 1
  [ "$_files" -gt "$_max_files" ] || return 0
  _deleted=$(_git_diff "$@" --diff-filter=D --) && _deletes_little "$_deleted"
}

_each_deletes_little() {
  set -- diff-tree -r --root --no-commit-id --stdin
  _each=$(_feed "$_commits" | _git_diff "$@" --numstat) && _lines_are_few "$_each" || return 1
  _feed "$_commits" | _hides_few_lines "$_each" "$@" || return 1
  [ "$_files" -gt "$_max_files" ] || return 0
  _each=$(_feed "$_commits" | _git_diff "$@" --diff-filter=D) && _deletes_little "$_each"
}
