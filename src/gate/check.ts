import { messageOf } from '../errors.js'
import type { Repository } from '../git/repository.js'
import { flagOf } from '../policy/variables.js'
import { openStore } from '../state/store.js'
import type { GateDecision, Obstacle } from './decision.js'
import { featureNamed, flagIsSet, LAYERS_NEEDED } from './feature.js'
import { readGateState } from './state.js'

const unreadable = (why: string, resettable = false): Obstacle => ({
  cause: 'state_unreadable',
  why: `The gate's state is unreadable, which counts as closed: ${why}`,
  resettable,
})

/** What closes the gate for every feature, whatever its flag says. */
export function stateObstacles(repository: Repository | undefined): Obstacle[] {
  if (!repository) return [unreadable('it is kept in a git repository, and this folder is not in one.')]
  try {
    const { trips, damage } = readGateState(openStore(repository))
    const tripped = trips.map(({ trigger, at, detail }) => {
      return { cause: trigger, why: `Tripped at ${at} by ${trigger}: ${detail}`, resettable: true }
    })
    return damage ? [...tripped, unreadable(damage, true)] : tripped
  } catch (error) {
    return [unreadable(messageOf(error))]
  }
}

function flagObstacles(feature: string): Obstacle[] {
  if (flagIsSet(feature)) return []
  const flag = flagOf(feature)
  const value = process.env[flag]
  const found = value === undefined ? 'it is not set' : `it is ${JSON.stringify(value.slice(0, 40))}`
  return [{ cause: 'flag_not_set', why: `This feature is off unless ${flag}=enabled, and ${found}.` }]
}

/** A read-only evaluation runs without its flag. It still needs the flag to promote anything. */
export async function needsFlagToRun(repository: Repository | undefined, feature: string): Promise<boolean> {
  if (flagIsSet(feature)) return true
  const policy = await (await import('./closed.js')).readablePolicy(repository)
  return !policy || LAYERS_NEEDED[featureNamed(policy, feature).kind].includes(1)
}

/** Triggers trip when a sample is recorded, so an open gate is decided without the policy. */
export async function decideGate(
  repository: Repository | undefined,
  feature: string,
  { needsFlag = true } = {},
): Promise<GateDecision> {
  const obstacles = [...(needsFlag ? flagObstacles(feature) : []), ...stateObstacles(repository)]
  const open = obstacles.length === 0
  const message = open ? '' : await (await import('./closed.js')).reportClosedGate(repository, feature, obstacles)
  return { open, feature, flag: flagOf(feature), causes: [...new Set(obstacles.map(({ cause }) => cause))], message }
}
