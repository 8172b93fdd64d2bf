import type { Repository } from '../../git/repository.js'
import { describeProblems, loadConfig } from '../../guardian/config/load.js'
import { CONFIG_PATH } from '../../guardian/config/schema.js'
import { modelSetup } from '../../model/setup.js'
import type { Policy } from '../../policy/schema.js'
import { ourCommand } from '../../state/installation.js'
import { type Check, ok, warning } from '../check.js'

/** Guardian only suggests, so nothing about it is a fault. */
export async function guardianChecks(repository: Repository, policy: Policy): Promise<Check[]> {
  const name = 'guardian'
  const { config, problems } = await loadConfig(repository)
  if (problems.length > 0) {
    return [warning(name, describeProblems(problems), `Correct or delete ${CONFIG_PATH}.`)]
  }
  if (!config.enabled) {
    const fix = `${ourCommand(repository)} guardian config set enabled true`
    return [warning(name, `switched off in ${CONFIG_PATH}`, fix)]
  }
  const detail = modelSetup(policy).ready
    ? `reviews use ${config.model}`
    : 'no model, so reviews run the local checks only'
  return [ok(name, detail)]
}
