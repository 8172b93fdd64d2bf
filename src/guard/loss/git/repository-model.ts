import { type GitConfig, readConfig } from '../../../git/config.js'
import type { Repository } from '../../../git/repository.js'
import { type GitPlace, git, tryGit } from '../../../git/run.js'
import { finishedStatusAhead } from '../../../snapshots/status-ahead.js'
import { repositoryAround } from '../../../state/repository-around.js'
import type { Deadline } from '../../limits.js'
import type { Condition } from '../../shell/host.js'
import { isKnown, once } from '../../shell/values.js'
import { wildcardMatcher } from '../../shell/wildcards.js'
import { Refs } from './refs.js'
import { Work } from './work.js'

/** Settings under which looking starts no program that the repository names, and fetches nothing. */
const INERT: Record<string, string> = {
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'color.ui': 'false',
  'protocol.allow': 'never',
  'log.showSignature': 'false',
}

/** One repository: as it is, and as a command's earlier steps would leave it. */
export class RepositoryModel {
  readonly work = new Work(this)
  readonly refs = new Refs(this)
  /** What earlier steps would have set with `git config`. */
  readonly configured = new Map<string, string>()
  /** The files in each commit that an earlier step would make. */
  readonly drafts = new Map<string, string[]>()
  /** Patterns for the remote-tracking refs that earlier steps would fetch. */
  readonly fetched: string[] = []
  /** What `merge --squash` would have staged for the next commit. */
  squashed: { ids: string[]; condition: Condition | undefined } | undefined
  readonly locate = once((): Repository | undefined => repositoryAround(this.root))
  private readonly config = once((): GitConfig => readConfig(this.placeWith({})))
  private readonly filterKeys = once((): string[] =>
    [...this.config().keys()].filter((key) => /^filter\..*\.(clean|smudge|process|required)$/.test(key)),
  )
  private readonly inertPlace = once(
    (): GitPlace => this.placeWith({ ...INERT, ...Object.fromEntries(this.filterKeys().map((key) => [key, ''])) }),
  )

  constructor(
    readonly root: string,
    private readonly deadline: Deadline,
    private readonly gitDir?: string,
  ) {}

  get place(): GitPlace {
    return this.inertPlace()
  }

  /** Throws if git fails: silence must not be taken for "nothing to lose". */
  ask(args: readonly string[], input?: string): string {
    return git(this.place, args, { input, timeoutMs: this.deadline.remaining() })
  }

  tryAsk(args: readonly string[], cwd = this.root): string | undefined {
    return tryGit({ ...this.place, cwd }, args, { timeoutMs: this.deadline.remaining() })
  }

  /** The status that the hook's launcher has read, where filters and submodules cannot make it differ from ours. */
  statusAhead(): string | undefined {
    const output = this.gitDir || this.filterKeys().length > 0 ? undefined : finishedStatusAhead(this.root)?.toString()
    return output?.match(/\0. .. S/) ? undefined : output
  }

  setting(key: string): string | undefined {
    return this.configured.get(key.toLowerCase()) ?? this.settings(key).at(-1)
  }

  settings(key: string): readonly string[] {
    return this.config().get(key) ?? []
  }

  remoteUrls(): string[] {
    return [...this.config()].flatMap(([key, values]) => (/^remote\..*\.url$/.test(key) ? values : []))
  }

  mayBeFetched(ref: string): boolean {
    return this.fetched.some((pattern) => !isKnown(pattern) || wildcardMatcher(pattern)(ref))
  }

  /** The files that git stores through a filter, as Git LFS and git-crypt have it do. */
  filteredAmong(paths: readonly string[]): Set<string> {
    if (paths.length === 0 || this.filterKeys().length === 0) return new Set()
    const answers = this.ask(['check-attr', '-z', '--stdin', 'filter'], paths.join('\0'))
    const found = [...answers.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)]
    return new Set(found.flatMap(([, path = '', name = '']) => (/^un(specified|set)$/.test(name) ? [] : [path])))
  }

  /** Grows with the commits that no remote has, so that memory can tell when more is at stake. */
  weight(): number {
    return 1 + Number(this.tryAsk(['rev-list', '--count', '--max-count=10000', '--all', '--not', '--remotes']) ?? 0)
  }

  private placeWith(settings: Record<string, string>): GitPlace {
    // The user's own settings in these variables stay, ahead of ours.
    const first = Number(process.env.GIT_CONFIG_COUNT) || 0
    const entries = Object.entries(settings)
    const variables = entries.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ])
    const location = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.gitDir && this.root, GIT_INDEX_FILE: undefined }
    const env = {
      ...Object.fromEntries(variables),
      GIT_CONFIG_COUNT: `${first + entries.length}`,
      GIT_NO_LAZY_FETCH: '1',
    }
    return { cwd: this.root, env: { ...env, ...location } }
  }
}
