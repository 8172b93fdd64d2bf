# shellcheck shell=sh
# Read by `run` in a subshell. While Node starts, it prints the `git status` for a snapshot into the pipe that 4 reads.
# Nothing waits for it but a program that wants the answer.
{
  export GIT_CEILING_DIRECTORIES="${PWD%/*}"
  # @git-status
  echo "exit $?"
} </dev/null 2>/dev/null >/proc/self/fd/4 4<&- 2>&1 &
