// Paths that mean something by their name alone.

/** What a repository cannot do without, from its git folder. Lock files and the like are not among them. */
export const GIT_ESSENTIAL =
  /^(objects|refs|reftable|logs|modules|worktrees|lfs|HEAD|index|packed-refs)(\/|$)(?!.*(\.lock$|tmp_))/

export const DISK_DEVICE = /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk\d|md\d|dm-\d|loop\d|mapper\/|disk\/)/

/** Files from which a shell or a program takes its variables. */
export const ENVIRONMENT_FILE = /(^|\/)(\.env(\..+)?|\.envrc|\.(bash|zsh)rc|\.(bash_|z)?profile|\.zshenv|environment)$/
