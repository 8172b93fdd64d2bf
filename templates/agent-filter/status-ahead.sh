# shellcheck shell=sh
# Read by `run` in a subshell. It prints the `git status` that a snapshot starts from, while Node is still starting.
# Nothing waits for it but a program that wants the answer.
{
  export GIT_CEILING_DIRECTORIES="${PWD%/*}"
  # @git-status
  echo "exit $?"
} </dev/null 2>&1 3<&- &
