import { type GitPlace, git, splitLines } from '../git/run.js'

/**
 * What a remedy must run before it unstages or autostashes. A file that was edited again after `git add` has a version
 * that only the index holds, so that goes on the stash list. The files and the index stay as they are.
 */
export function keepStagedVersions(place: GitPlace, spelled: string, pathspecs: readonly string[] = []): string[] {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no', '--', ...pathspecs]
  const editedAgain = splitLines(git(place, status), '\0').some((entry) => /^[AMT][MTD]/.test(entry))
  return editedAgain ? [`${spelled} stash store -m 'staged versions' "$(${spelled} stash create)"`] : []
}
