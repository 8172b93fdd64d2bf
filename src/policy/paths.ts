// Apart from the schema, which takes milliseconds to load and which an agent's hook seldom needs.

export const POLICY_FOLDER = '.vault-rsi'
export const POLICY_PATH = `${POLICY_FOLDER}/config/rsi-config.yml`
export const SENSOR_INVENTORY_PATH = `${POLICY_FOLDER}/safeguards.json`

/** Where signed approvals are committed. */
export const APPROVALS_FOLDER = `${POLICY_FOLDER}/approvals`

export function isApprovalFile(path: string): boolean {
  return path.startsWith(APPROVALS_FOLDER) && /^\/[\da-f]{16}\.json$/.test(path.slice(APPROVALS_FOLDER.length))
}
