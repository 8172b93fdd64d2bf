# shellcheck shell=sh
# shellcheck disable=SC2154 # set by the hook and the compiled policy
_git_finds_nothing() {
  _found=$(
    unset GIT_LITERAL_PATHSPECS GIT_NOGLOB_PATHSPECS
    export LC_ALL=C
    _git_diff "$@"
  ) && [ -z "$_found" ]
}

_diff_has_no_secret() {
  case $_diff in *.env*) _has_no_env_file "$@" || return 1 ;; esac
  _has_no_secret_line "$@"
}

_commits_have_no_secret() {
  set -- diff-tree -r --root -c --no-commit-id --stdin
  _feed "$_commits" | _has_no_env_file "$@" && _feed "$_commits" | _has_no_secret_line "$@"
}
