# shellcheck shell=sh
# Git LFS adds no hook where one exists, and husky's replaces it. Without it a push leaves the large files behind.
if [ -d "$_hooks/../lfs/objects" ] && ! grep -qs '^[^#]*git.lfs pre-push' "$_adopted" "$_previous"; then
  _last=$(command -v git-lfs)
fi
