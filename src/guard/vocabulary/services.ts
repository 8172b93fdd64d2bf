import type { Invocation } from '../shell/host.js'
import { rowOf, type Table } from './table.js'

/** A client whose commands are nouns and then a verb, as in `gcloud sql instances delete`. One row covers them all. */
interface Service {
  /** Matches the words up to the verb where only something local, small or easily made again goes. */
  except?: RegExp
  /** The verb is among this many first words, and the rest are names. */
  depth?: number
  /** The first word names a product, even where it reads like a verb: `az search`. */
  productFirst?: boolean
  /** Its verbs take an object, as `delete-bucket` does. Elsewhere such a word is a name. */
  compoundVerbs?: boolean
}

const DELETES = /(^|:)(delete|destroy|purge|terminate|rm|rmr|del|remove|delete-asset)$/
const DELETES_SOMETHING =
  /^(batch-)?(delete|destroy|purge|terminate)-|^(schedule-key-deletion|close-account|deregister-image)$/
const FLAG = /^(--(no-[\w-]+|yes|quiet|force|debug|verbose|json)|-[yq])$/
/** After one of these, the remaining words are names. */
const OTHER_VERB =
  /(^|:)(list|ls|get|submit|invoke|new|serve|call|insert|suggest|download|upload|rename|describe|show|view|read|search|create|add|set|put|update|edit|comment|cp|tail|exec|execute|ssh|deploy|pub|publish|api|checkout|clone)(-(?!keys?$)|$)/
const LOCAL =
  /(^| )(config|configurations?|context|alias|extensions?|components|plugins?|completion|auth|cache|tags?|labels?)[ :]/

const SERVICES: Table<Service> = {
  'aws awslocal': {
    except: /^s3 |delete-(messages?|message-batch|tags|object|item|change-set|[\w-]*tagging)$/,
    depth: 2,
    compoundVerbs: true,
  },
  gcloud: { except: /^storage rm$/, productFirst: true },
  'gh glab tea': { except: /^(run|ci|codespace|variable|project item-|workflow |(pr|mr) (?!delete$))/, depth: 3 },
  'az oci ibmcloud aliyun openstack doctl hcloud linode-cli scw vultr-cli civo exo': {
    except: /member remove$/,
    compoundVerbs: true,
    productFirst: true,
  },
  'heroku fly flyctl vercel netlify railway render wrangler firebase supabase': { except: /kv[ :]key delete$/ },
  'turso pscale neonctl neon atlas influx upstash': {},
  'modal databricks hf huggingface-cli nomad': {},
  'doppler infisical op bw pass gopass velero argocd': {},
  'crane skopeo oras regctl': {},
  'nats rpk pulsar-admin confluent': { except: /^(consumer|kv) (rm|del)$/ },
}

const HTTP_CLIENTS = ['curl', 'http', 'https', 'xh', 'wget']
const HOSTED_API =
  /^(https:\/\/)?(api\.(github|cloudflare|digitalocean|vercel|netlify|heroku|supabase|linode)\.com|api\.hetzner\.cloud|api\.bitbucket\.org|[\w.-]+\.googleapis\.com|management\.azure\.com|hub\.docker\.com|[\w.:-]+\/v2(?=\/.*\/manifests\/)|[\w.-]+\/api\/v4\/projects)\//
const SEARCH_INDEX = /\/_all\/?$|:9200\/[^/_][^/]*\/?$/
const SMALL_RESOURCE =
  /\/(comments|notes|labels|reactions|assignees|requested_reviewers|reviews|subscription|starred|lock|caches?|runs|artifacts)(\/|\?|$)/
const DELETING_MUTATION =
  /\bmutation\b[^{]*\{\s*(delete(Ref|Repository|Project\w*|Package\w*)|(volume|project|service|environment)Delete)\b/

const STORED =
  '(buckets?|repos?|repositor(y|ies)|releases?|backups?|secrets?|registry|queues?|volumes?|databases?|clusters?)'
const ERASES = '(delete|destroy|purge)'
const DELETES_STORED = new RegExp(`^([a-z-]+ )?(${STORED}[ :]${ERASES}|${ERASES}[ -]${STORED})(?= |$)`)

/** Most clients share this grammar, so it serves for one that has no row: `anycloud bucket delete`. */
export function deletedByUnknownClient({ program, args }: Invocation): string | undefined {
  const words = args.join(' ').match(DELETES_STORED)?.[0]
  return words && `what "${program} ${words}" names, which only that service holds`
}

export const isService = (program: string): boolean =>
  rowOf(SERVICES, program) !== undefined || HTTP_CLIENTS.includes(program)

/** What a command would delete on a service, in words. */
export function deletedFromService({ program, args }: Invocation): string | undefined {
  const service = rowOf(SERVICES, program)
  if (!service) return HTTP_CLIENTS.includes(program) ? deletedByRequest(args, false) : undefined
  if (args[0] === 'api' || args[0] === 'rest') return deletedByRequest(args.slice(1), true)
  const words = wordsUpToDeletion(args, service)
  const command = words.join(' ')
  const deletes = words.length > 0 && !LOCAL.test(command) && !service.except?.test(command)
  return deletes ? `what "${program} ${command}" names, which only that service holds` : undefined
}

/** None where the verb is another. A word after an option may be its value, so it counts only as the first word. */
function wordsUpToDeletion(given: readonly string[], { depth, productFirst, compoundVerbs }: Service): string[] {
  const args = given.slice(0, given.includes('--') ? given.indexOf('--') : undefined)
  const deletes = (word: string): boolean =>
    DELETES.test(word) || Boolean(compoundVerbs && DELETES_SOMETHING.test(word))
  const mayBeValue = (index: number): boolean =>
    /^-[^=]*$/.test(args[index - 1] ?? '') && !FLAG.test(args[index - 1] ?? '')
  const words = args.filter((arg, index) => !/^-|^(alpha|beta)$/.test(arg) && !mayBeValue(index)).slice(0, depth)
  const isOtherVerb = (word: string, at: number): boolean =>
    at === 0 ? !productFirst && (word === 'run' || OTHER_VERB.test(word)) : OTHER_VERB.test(word)
  const verb = words.findIndex((word, at) => deletes(word) || isOtherVerb(word, at))
  const upToVerb = verb === -1 ? args.filter((arg) => !arg.startsWith('-')).slice(0, 1) : words.slice(0, verb + 1)
  return deletes(upToVerb.at(-1) ?? '') ? upToVerb : []
}

function deletedByRequest(args: readonly string[], isHosted: boolean): string | undefined {
  const mutation = args.map((arg) => arg.match(DELETING_MUTATION)?.[1]).find(Boolean)
  if (mutation) return `what the mutation ${mutation} names, which only that service holds`
  if (isHosted && args.includes('force=true') && args.some((arg) => arg.includes('/git/refs/')))
    return 'commits on a hosted branch'
  if (!args.some((arg) => /^(-[a-z]*X|--(method|request)=)?DELETE$/i.test(arg))) return undefined
  if (args.some((arg) => SEARCH_INDEX.test(arg))) return 'a search index'
  const address = args.find((arg) => (isHosted ? /^[^-\s][^\s=]*\//.test(arg) : HOSTED_API.test(arg)))
  return address && !SMALL_RESOURCE.test(address)
    ? `${address.replace(/\?.*/, '')}, which only that service holds`
    : undefined
}
