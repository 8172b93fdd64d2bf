import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { system } from '../fs/system.js'
import { pathLikeWords } from '../text/words.js'
import { type BytePath, pathWithin, statsAt } from './paths.js'
import { isUnseen, type Snapshot } from './snapshot.js'
import { contentOf } from './take.js'

export const MOVING_COMMAND = /\bmv\b|--remove-source-files/

/** Takes what has gone: its content, or only its size if it was skipped, or neither for a folder. */
export type MoveTest = (path: BytePath, size?: number, content?: Buffer) => boolean

/** Tells whether a file now lies in a place that the command names and no snapshot sees, as after `mv notes.md ..`. */
export function movedOut(command: string, after: Snapshot): MoveTest {
  let places: string[] | undefined
  return (path, size, content) => {
    if (!content && !MOVING_COMMAND.test(command)) return false
    places ??= unseenPlaces(command, after)
    const isThere = (place: string, tail: BytePath): boolean => {
      const stats = statsAt(place, tail)
      if (size === undefined) return tail !== '' && Boolean(stats?.isDirectory())
      return stats?.size === size && (!content || contentOf(place, tail, stats)?.equals(content) === true)
    }
    // The place is its new name, the new name of a folder above it, or the folder that either went into.
    const names = path.split('/').filter(Boolean)
    const tails = [...names.map((_, at) => names.slice(at).join('/')), '']
    return places.some((place) => tails.some((tail) => isThere(place, tail)))
  }
}

function unseenPlaces(command: string, after: Snapshot): string[] {
  return pathLikeWords(command)
    .map((word) =>
      resolve(
        after.workTree,
        word.replace(/^(~|\$HOME)(?=\/|$)/, () => system().homedir()),
      ),
    )
    .filter((place) => {
      const path = pathWithin(after.workTree, place)
      return (path === undefined || isUnseen(after, path) || isUnseen(after, `${path}/`)) && existsSync(place)
    })
}
