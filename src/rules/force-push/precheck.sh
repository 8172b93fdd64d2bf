# shellcheck shell=sh
_only_advances() {
  case $2 in *[!0]*) ;; *) return 1 ;; esac
  case $1 in *[!0]*) ;; *) return 0 ;; esac
  case $3 in refs/tags/*) return 1 ;; esac
  # A partial clone would fetch a tip that we lack, and the rule would then take a plain push for a rewrite.
  [ -n "$_child" ] || GIT_NO_LAZY_FETCH=1 git merge-base --is-ancestor "$1" "$2" 2>/dev/null
}
