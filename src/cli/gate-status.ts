import { stateObstacles } from '../gate/check.js'
import { enableCommand } from '../gate/closed.js'
import { DEFAULT_FEATURE, declaredFeatures, featureNamed, flagIsSet, LAYERS_NEEDED } from '../gate/feature.js'
import { readGateState } from '../gate/state.js'
import { MANUAL_TRIGGER, measureTriggers } from '../gate/triggers.js'
import { type Repository, requireRepository } from '../git/repository.js'
import { examineLayers, type LayerReport } from '../install/checks/gate.js'
import type { Policy } from '../policy/schema.js'
import { policyFor } from '../policy/shortcut.js'
import { flagOf } from '../policy/variables.js'
import { openStore } from '../state/store.js'
import { printable } from '../text/printable.js'
import { printOut } from '../text/streams.js'
import { paint, printJson } from './output.js'
import { LABELS } from './steps.js'

function statusOf(repository: Repository, policy: Policy, only: string | undefined) {
  const { trips, samples, damage } = readGateState(openStore(repository))
  const tripped = trips.length > 0 || damage !== undefined
  const declared = declaredFeatures(policy)
  const features = only || declared.length === 0 ? [featureNamed(policy, only ?? DEFAULT_FEATURE)] : declared
  const manual = { trigger: MANUAL_TRIGGER, value: null, threshold: null, samples: 0, summary: 'trips on gate disable' }
  const readings = [...Object.values(measureTriggers(samples, policy.auto_disable, Date.now())), manual]
  return {
    tripped,
    unreadable: damage ?? null,
    trips,
    lastEnabled: samples.enabled,
    features: features.map((feature) => ({
      name: feature.name,
      kind: feature.kind,
      flag: flagOf(feature.name),
      open: !tripped && flagIsSet(feature.name),
      layers: examineLayers(repository, policy, feature),
    })),
    triggers: readings.map(({ trigger, value, threshold, samples, summary }) => ({
      name: trigger,
      tripped: trips.some((trip) => trip.trigger === trigger),
      value,
      threshold,
      samples,
      summary,
    })),
  }
}

function layerLine({ layer, name, needed, status, detail }: LayerReport): string {
  const state = needed ? `${LABELS[status]}  ${printable(detail)}` : paint.dim('not needed')
  return `  layer ${layer}  ${name.padEnd(11)}  ${state}`
}

export async function printGateStatus(feature: string | undefined, json: boolean | undefined): Promise<void> {
  const repository = requireRepository(process.cwd())
  const status = statusOf(repository, await policyFor(repository), feature)
  if (json) return printJson(status)
  for (const { name, kind, open, layers } of status.features) {
    const closed = status.tripped || LAYERS_NEEDED[kind].includes(1) ? 'closed' : 'runs without its flag'
    printOut(`${paint.bold(name)} (${kind}): ${open ? 'open' : closed}\n${layers.map(layerLine).join('\n')}\n`)
  }
  printOut(paint.bold('Auto-disable'))
  for (const { name, tripped, summary } of status.triggers) {
    printOut(`  ${name.padEnd(33)}  ${tripped ? paint.red('TRIPPED') : 'ok     '}  ${summary}`)
  }
  const { lastEnabled, tripped } = status
  const notes = [
    ...(lastEnabled ? [`Last reopened at ${lastEnabled.at} by ${lastEnabled.by}: ${lastEnabled.reason}`] : []),
    ...stateObstacles(repository).map(({ why }) => why),
    ...(tripped ? [`A person reopens it with: ${enableCommand(repository)}`] : []),
  ]
  if (notes.length > 0) printOut(`\n${notes.map(printable).join('\n')}`)
}
