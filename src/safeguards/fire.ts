import { isAbsolute } from 'node:path'
import { findRepository, type Repository } from '../git/repository.js'
import { warn } from '../text/streams.js'
import type { SafeguardContext } from './context.js'
import { contextUnlessNewer, currentRunId, orWarn } from './run.js'
import { allSensors, findSensor, noSuchSensor } from './sensors.js'
import { recordFiring } from './trigger.js'

/** Records a firing for a program in any language. Never throws: whatever else is wrong, the firing still counts. */
export function fireSensor(word: string, detail: string): void {
  let repository: Repository | undefined
  let name = word
  orWarn('the name was not checked', () => {
    repository = findRepository(process.cwd())
    if (repository?.workTree) name = checkedName(repository.workTree, word)
  })
  const context = repository ? contextUnlessNewer(repository) : contextFromEnvironment()
  recordFiring(name, detail, context)
  if (!repository && !context)
    warn('that event is in no log. Outside a repository, set SAFETY_HOOKS_CAMPAIGN_DIR to an absolute path.')
}

function checkedName(workTree: string, word: string): string {
  const sensors = allSensors(workTree)
  const sensor = findSensor(sensors, word)
  if (!sensor) warn(noSuchSensor(sensors, word))
  else if (sensor.retired) warn(`${sensor.name} is retired. Remove this site.`)
  return sensor?.name ?? word
}

function contextFromEnvironment(): SafeguardContext | undefined {
  const campaignDir = process.env.SAFETY_HOOKS_CAMPAIGN_DIR
  return campaignDir && isAbsolute(campaignDir) ? { campaignDir, runId: currentRunId() } : undefined
}
