/** "1 file", "20,000 lines". Not Intl, which is slow to start. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`
}

/** "a, b, c and 7 more". */
export function listSome(items: readonly string[], limit = 3): string {
  const shown = items.slice(0, limit).join(', ')
  return items.length > limit ? `${shown} and ${items.length - limit} more` : shown
}

const WORDS_READ = 300

/** What in a command or a JSON text could be a path. A guess that needs no shell parser. */
export function pathLikeWords(text: string): string[] {
  const words = [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'|[^\s"';&|<>()=]+/g)].slice(0, WORDS_READ)
  return words.map(([word, double, single]) => double ?? single ?? word)
}

/** A last line counts whether or not it is ended. */
export function countLines(text: string | Buffer): number {
  let count = 0
  for (let start = 0; start < text.length; count++) start = text.indexOf('\n', start) + 1 || text.length
  return count
}
