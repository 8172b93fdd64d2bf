import type { Command } from 'commander'
import { registerConfig } from './guardian/config.js'
import { registerOracle } from './guardian/oracle.js'
import { registerRespond } from './guardian/respond.js'
import { registerReview } from './guardian/review.js'
import { registerStatus } from './guardian/status.js'

export function register(guardian: Command): void {
  guardian.description("notice when an agent's work is going wrong, and suggest what to do")
  for (const add of [registerStatus, registerReview, registerRespond, registerConfig, registerOracle]) add(guardian)
}
