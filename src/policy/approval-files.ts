import { POLICY_FOLDER } from './paths.js'

/** Where signed approvals are committed. */
export const APPROVALS_FOLDER = `${POLICY_FOLDER}/approvals`

export function isApprovalFile(path: string): boolean {
  return path.startsWith(APPROVALS_FOLDER) && /^\/[\da-f]{16}\.json$/.test(path.slice(APPROVALS_FOLDER.length))
}
