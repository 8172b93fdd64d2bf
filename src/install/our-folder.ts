import { join } from 'node:path'
import type { Repository } from '../git/repository.js'

/** In the git folder. It holds the config that we include, and the hooks that core.hooksPath may point at. */
export const OUR_FOLDER = 'hooks.safety'

export const ourFolderOf = (repository: Repository): string => join(repository.commonDir, OUR_FOLDER)
