import { type Block, byOwner, type Reach } from './code-outline.js'
import type { CodeText } from './code-text.js'

const NEGATED = /\bnot\b|!/
const DRY_RUN = /dry_?run/i
const ASKS_FIRST = /force|\byes\b|confirm|input\(|answer/i
const LEAVES = /\b(return|exit|throw|raise)\b/

/** What a program's arguments say about its branches: `if args.reset:` is certain when `--reset` is given. */
export class Branches {
  private readonly words: RegExp[]
  private readonly branches: Block[]
  private readonly owned: Map<Block | undefined, Block[]>

  constructor(
    private readonly text: CodeText,
    blocks: readonly Block[],
    private readonly args: readonly string[],
  ) {
    this.branches = blocks.filter(({ kind }) => kind === 'branch')
    this.owned = byOwner(blocks, this.branches, ({ start, head }) => start - head.length)
    this.words = args
      .map((arg) => arg.replace(/^-+|=.*/g, '').replaceAll('-', '_'))
      .filter((word) => /^\w\w+$/.test(word))
      .map((word) => new RegExp(`\\b${word}\\b`))
  }

  /** How sure it is that this place is reached once its function runs. Undefined where it is not. */
  reachOf(at: number, owner: Block | undefined): Reach | undefined {
    const truths = (this.owned.get(owner) ?? [])
      .filter((branch) => branch.start <= at)
      .map((branch) => (at < branch.end ? this.truthOf(branch) : this.goesOnPast(branch)))
    if (truths.includes(false)) return undefined
    return truths.includes(undefined) ? 'branch' : 'certain'
  }

  isAskedFor(block: Block): boolean {
    return this.isNamed(block) && !NEGATED.test(this.headOf(block))
  }

  private truthOf(block: Block): boolean | undefined {
    const head = this.headOf(block)
    if (/^\s*else\b/.test(head)) {
      const earlier = this.branches.find(
        ({ end }) => end < block.start && /^[\s;]*else\s*$/.test(this.text.code.slice(end, block.start)),
      )
      const truth = earlier && this.truthOf(earlier)
      return truth === undefined ? undefined : !truth
    }
    if (!DRY_RUN.test(head) || /\b(and|or)\b|&&|\|\|/.test(head)) return this.isAskedFor(block) || undefined
    if (this.args.some((arg) => /^--dry-?run$/.test(arg))) return !NEGATED.test(head)
    // It may be a dry run unless told otherwise.
    return /["']--(apply|execute|no-dry-run)/.test(this.text.strings.join()) ? undefined : NEGATED.test(head)
  }

  /** A check of the usage is taken to pass. A filter or a question may well not. */
  private goesOnPast(block: Block): boolean | undefined {
    const body = this.text.code.slice(block.start, block.end)
    if (/\bcontinue\b/.test(body)) return undefined
    if (!LEAVES.test(body)) return true
    const head = this.headOf(block)
    if (DRY_RUN.test(head) && this.truthOf(block)) return false
    return ASKS_FIRST.test(head) ? this.isNamed(block) || undefined : true
  }

  private isNamed(block: Block): boolean {
    const head = this.headOf(block)
    return this.words.some((word) => word.test(head))
  }

  private headOf({ head }: Block): string {
    return this.text.spelled(head).replaceAll('-', '_').replace(/\b_+/g, '')
  }
}
