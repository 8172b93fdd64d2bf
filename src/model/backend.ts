export type ModelFailureCause =
  'no-model' | 'too-large' | 'timeout' | 'unavailable' | 'refusal' | 'cut-off' | 'malformed'

export interface ModelFailure {
  cause: ModelFailureCause
  /** A sentence for a person. */
  detail: string
}

/** Already redacted. */
export interface BackendRequest {
  model: string
  system: string
  prompt: string
  jsonSchema: Record<string, unknown>
  signal: AbortSignal
}

/** The answer's text, not yet checked. */
export type BackendReply = { text: string } | ModelFailure

/** What a reason for stopping means, where it means that there is no whole answer. */
export function failureOfStop(stopReason: string | null | undefined): ModelFailure | undefined {
  switch (stopReason) {
    case 'refusal':
    case 'content_filter':
      return { cause: 'refusal', detail: 'The model refused to answer.' }
    case 'length':
    case 'max_tokens':
    case 'model_context_window_exceeded':
      return { cause: 'cut-off', detail: `The model's answer was cut off (${stopReason}).` }
    default:
      return undefined
  }
}

export function malformed(why: string): ModelFailure {
  return { cause: 'malformed', detail: `The model's answer was malformed: ${why}.` }
}

/** The extra certificates that the launcher sets aside to start Node sooner. */
export function setAsideCertificates(): string | undefined {
  return process.env.NODE_EXTRA_CA_CERTS ? undefined : process.env.SAFETY_HOOKS_CA_CERTS || undefined
}
