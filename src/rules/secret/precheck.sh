# shellcheck shell=sh
# shellcheck disable=SC2154 # set by the hook and the compiled policy
# Only ever called in a subshell. With --quiet, git would stop at the first changed file and search no other.
_git_finds_nothing() {
  unset GIT_LITERAL_PATHSPECS GIT_NOGLOB_PATHSPECS
  export LC_ALL=C
  _command=$1
  shift
  _git_diff "$_command" --exit-code --name-only "$@" >/dev/null
}

# Git compiles a -G pattern again for every commit, so grep reads their patches instead.
_commits_have_no_secret() {
  set -- diff-tree -r --root -c --no-renames --no-commit-id --stdin --text -U0
  { _feed "$_commits" | GIT_NO_LAZY_FETCH=1 git "$@" 2>/dev/null || echo failed; } |
    LC_ALL=C grep -aqE "$_secret_hint|^(failed|Binary files|diff .*[.]env)"
  # 1 is grep's answer where nothing matches.
  [ $? = 1 ]
}
