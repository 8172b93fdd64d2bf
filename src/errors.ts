/** A fault that the user can fix. The command line prints its message, with no stack, and exits 2. */
export class UserError extends Error {
  override name = 'UserError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && codes.includes((error as NodeJS.ErrnoException).code ?? '')
}

/** The result, or undefined if the work throws. Given `codes`, any other error is still thrown. */
export function attempt<Result>(work: () => Result, ...codes: string[]): Result | undefined {
  try {
    return work()
  } catch (error) {
    if (codes.length === 0 || hasCode(error, ...codes)) return undefined
    throw error
  }
}

export const EXIT = { done: 0, refused: 1, badUsage: 2, needsPerson: 3 } as const
