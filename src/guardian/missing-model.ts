import type { Repository } from '../git/repository.js'
import type { ModelFailure } from '../model/backend.js'
import { modelSetup } from '../model/setup.js'
import { policyFor } from '../policy/shortcut.js'

/** What stands between Guardian and a model, as a sentence. Undefined when one is ready. */
export async function missingModel(repository: Repository): Promise<string | undefined> {
  const setup = modelSetup(await policyFor(repository))
  return setup.ready ? undefined : setup.missing
}

export function whyThereIsNo(result: 'plan' | 'discussion', { cause, detail }: ModelFailure): string {
  return `${cause === 'no-model' ? `A ${result} needs a model.` : `There is no ${result}.`} ${detail}`
}
