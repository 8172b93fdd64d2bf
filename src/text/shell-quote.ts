/** One word for a POSIX shell, quoted only where it must be. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** An sh condition that holds when `$1` matches one of these globs. */
export function caseCondition(globs: readonly string[]): string {
  return globs.length === 0 ? 'false' : `case $1 in (${globs.join(' | ')}) true ;; *) false ;; esac`
}
