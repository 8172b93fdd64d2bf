#!/bin/sh
# What `git safety-hooks` runs.
run=${0%/*/*}/safety-hooks/run
case $run in /*) ;; *) run=$PWD/$run ;; esac
if ! [ -s "$run" ]; then
  echo "safety-hooks: its program is gone from the git folder. Install it again." >&2
  exit 2
fi
# Git runs an alias from the top folder, and in a linked worktree with a GIT_DIR that would mislead us below it.
if [ -e .git ]; then cd "./$GIT_PREFIX" && unset GIT_DIR GIT_WORK_TREE GIT_PREFIX; fi
exec sh "$run" "$@"
