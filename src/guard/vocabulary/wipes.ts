import { shellQuote } from '../../text/shell-quote.js'
import type { Effect } from '../effects.js'
import type { Invocation } from '../shell/host.js'
import { isKnown } from '../shell/values.js'
import { saysPhrase } from './phrases.js'
import { deletedByUnknownClient, deletedFromService, isService } from './services.js'
import { type Readers, rowOf, type Table } from './table.js'

/** The phrases that wipe (see `saysPhrase`), and what is lost. */
type Wipe = [phrases: string, loss: string]

const DATABASE = "the database's contents"
const RESOURCES = 'live infrastructure and the data in it'
const VOLUMES = 'the data in volumes'
const BUCKET = 'the objects in a bucket'
const DISK = 'the contents of a disk'
const STATE = 'the record of what infrastructure exists'
const PUBLISHED = 'a published package'
const SECRETS = 'stored secrets'
const MACHINE = 'a virtual machine and its disks'
const QUEUE = 'the messages in a queue'
const MIRRORED = 'whatever the destination has and the source lacks'
const UNREAD_PLAN = 'whatever a plan that nobody has read removes or replaces'
const COMPOSE_DOWN = 'down|rm -v|--volumes'

/** Commas separate phrases. */
const WIPES: Table<Wipe[]> = {
  prisma: [['migrate reset, db push --force-reset|--accept-data-loss', DATABASE]],
  'rails rake': [
    ['... db:drop*|db:reset|db:purge*|db:truncate_all|db:schema:load|db:migrate:reset|db:seed:replant', DATABASE],
  ],
  'manage.py django-admin django': [['flush|reset_db|reset_schema, migrate * zero', DATABASE]],
  'artisan sail': [['... migrate:fresh|migrate:reset|migrate:refresh|db:wipe', DATABASE]],
  console: [['doctrine:database:drop|doctrine:schema:drop', DATABASE]],
  'sequelize sequelize-cli': [['db:drop|db:migrate:undo:all', DATABASE]],
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': [['schema:drop', DATABASE]],
  'mikro-orm': [['schema:drop|schema:fresh|migration:fresh', DATABASE]],
  knex: [['migrate:rollback --all', DATABASE]],
  'drizzle-kit': [['drop, push --force', DATABASE]],
  alembic: [['downgrade base', DATABASE]],
  flask: [['db downgrade base', DATABASE]],
  mix: [['... ecto.drop|ecto.reset', DATABASE]],
  dotnet: [
    ['ef database drop, ef database update 0', DATABASE],
    ['nuget delete', PUBLISHED],
  ],
  'diesel sqlx': [['database|db reset|drop', DATABASE]],
  'flyway liquibase dbmate': [['clean|drop|dropAll|drop-all', DATABASE]],
  'mvn mvnw gradle gradlew': [['... flyway:clean|flywayClean|liquibase:dropAll', DATABASE]],
  'npm pnpm yarn bun': [
    ['run db:reset|db:drop|db:wipe, db:reset|db:drop|db:wipe', DATABASE],
    ['unpublish', PUBLISHED],
  ],
  pg_restore: [['-c|--clean -d|--dbname', DATABASE]],
  mongorestore: [['--drop', DATABASE]],
  supabase: [
    ['db reset, stop --no-backup', DATABASE],
    ['secrets unset', SECRETS],
  ],
  'fly flyctl': [['secrets unset', SECRETS]],
  pg_dropcluster: [['*', DATABASE]],
  heroku: [
    ['pg:reset', DATABASE],
    ['config:unset', SECRETS],
  ],
  'turso pscale neonctl neon': [['db|database|databases|branch|branches|projects reset', DATABASE]],
  'terraform tofu terragrunt': [
    ['destroy, apply -destroy|--destroy, run-all|run destroy', RESOURCES],
    ['state rm, state push, workspace delete -force', STATE],
    ['apply -auto-approve|--auto-approve', UNREAD_PLAN],
  ],
  pulumi: [
    ['destroy|down', RESOURCES],
    ['stack rm, state delete', STATE],
    ['up|update -y|--yes', UNREAD_PLAN],
  ],
  'cdk cdktf aws-cdk': [['destroy', RESOURCES]],
  'serverless sls sst sam amplify': [['remove|delete|rm', RESOURCES]],
  'vagrant minikube kind k3d eksctl': [['destroy|delete, cluster delete', RESOURCES]],
  'helm flux': [['uninstall|delete|del', RESOURCES]],
  'colima limactl multipass lxc incus': [['delete, storage ... delete', MACHINE]],
  'virsh VBoxManage': [
    ['vol-delete|vol-wipe, undefine --remove-all-storage|--storage, unregistervm --delete', MACHINE],
  ],
  'kubectl oc': [
    ['delete ns|ns/*|namespace*|node|nodes|crd*, delete --all|-A|--all-namespaces', RESOURCES],
    [
      'delete sts|sts/*|statefulset*|secret|secrets|secret/*|*,secret*|secret*,*, delete -f|--filename|-k|--kustomize',
      RESOURCES,
    ],
    ['delete pv|pv/*|pvc*|*,pvc*|persistentvolume*|volumesnapshot*', VOLUMES],
  ],
  'aws awslocal': [
    ['s3 rb, s3 rm --recursive', BUCKET],
    ['s3 sync --delete', MIRRORED],
  ],
  gcloud: [
    ['storage rm -r|--recursive, storage rm *[*]*', BUCKET],
    ['storage rsync --delete-unmatched*', MIRRORED],
  ],
  az: [
    ['storage message clear', QUEUE],
    ['storage blob sync', MIRRORED],
  ],
  gsutil: [
    ['rm -r|-R, rm *[*]*, rb', BUCKET],
    ['rsync -d', MIRRORED],
  ],
  'mc mcli s3cmd s5cmd b2': [
    ['rb, rm|del -r|--recursive, rm *[*]*, delete-bucket, bucket delete', BUCKET],
    ['mirror --remove, sync --delete*', MIRRORED],
  ],
  azcopy: [
    ['rm|remove --recursive', BUCKET],
    ['sync --delete-destination', MIRRORED],
  ],
  'hdfs hadoop': [['dfs|fs -rm -r|-R', 'files on a cluster']],
  bq: [['rm', DATABASE]],
  rclone: [
    ['purge|delete|cleanup', BUCKET],
    ['sync', MIRRORED],
  ],
  'restic rustic borg kopia tarsnap duplicity pgbackrest wal-g tmutil snapper': [
    ['forget|delete|expire|stanza-delete|remove-*, prune --keep-*, snapshot delete', 'backups'],
  ],
  gh: [['repo sync --force', 'commits on a hosted branch']],
  hub: [['delete', 'a hosted repository']],
  'vault bao': [['secrets|auth disable, kv destroy|delete, kv metadata delete, delete', SECRETS]],
  'gpg gpg2': [['--delete-secret-key*|--delete-secret-and-public-key*', 'a private key']],
  security: [['delete-keychain', SECRETS]],
  timeshift: [['--delete|--delete-all', 'backups']],
  'gem cargo': [['yank', PUBLISHED]],
  'rabbitmqctl rabbitmqadmin': [['reset|force_reset|purge*|delete_queue|delete_vhost, delete queue|vhost', QUEUE]],
  'kafka-topics kafka-topics.sh': [['--delete', QUEUE]],
  'kafka-delete-records kafka-delete-records.sh': [['--offset-json-file', QUEUE]],
  celery: [['purge', QUEUE]],
  'etcdctl consul': [['del --prefix|--from-key, kv delete -recurse', DATABASE]],
  adb: [['shell pm clear|uninstall, uninstall', "an app's data on a device"]],
  fastboot: [['erase|format, -w', DISK]],
  btrfs: [['sub* del*', VOLUMES]],
  'docker podman nerdctl': [
    [
      `volume rm|remove|prune, system prune --volumes, system reset, rm -v|--volumes, container rm -v|--volumes, compose ${COMPOSE_DOWN}`,
      VOLUMES,
    ],
    ['secret rm|remove', SECRETS],
    ['stack rm|down', RESOURCES],
  ],
  'docker-compose podman-compose': [[COMPOSE_DOWN, VOLUMES]],
  'zfs zpool': [['destroy|rollback', VOLUMES]],
  'userdel deluser': [['-r|--remove|--remove-home', "a user's home folder"]],
  'lvremove lvreduce vgremove pvremove': [['*', VOLUMES]],
  'mkfs mke2fs mkswap blkdiscard newfs': [['... /dev/*', DISK]],
  wipefs: [['-a|--all|-o|--offset', DISK]],
  sgdisk: [['-Z|-z|--zap|--zap-all|-o|--clear|-d|--delete', DISK]],
  parted: [['... mklabel|mktable|rm', DISK]],
  cryptsetup: [['luksFormat|luksErase|erase', DISK]],
  diskutil: [['erase*|zeroDisk|secureErase|partitionDisk', DISK]],
  crontab: [['-r', 'every scheduled job']],
}

const ONLY_LOOKS =
  /^(--?help|help|--dry-?run(=(?!none|false).*)?|--preview-only|--no-act|--what-if|--generate-cli-skeleton|--pretend)$/i

/** These remove things only when there is something to remove, so a script that deploys runs them every day. */
const ROUTINE = [MIRRORED, UNREAD_PLAN]

function wipesOf(call: Invocation): Effect[] {
  const { program, args } = call
  if (args.some((arg) => ONLY_LOOKS.test(arg) || (arg === '-n' && /^(restic|borg|rclone|gsutil)$/.test(program))))
    return []
  const wipe = rowOf(WIPES, program)?.find(([phrases]) =>
    phrases.split(', ').some((phrase) => saysPhrase(args, phrase)),
  )
  const [, loss = deletedFromService(call)] = wipe ?? []
  return loss ? [{ kind: 'wipe', loss, safer: keepingVolumes(call), routine: ROUTINE.includes(loss) }] : []
}

/** `compose down` stops and removes the containers all the same. */
function keepingVolumes({ argv, script, parent }: Invocation): string | undefined {
  const kept = argv.filter((word) => !/^(-v|--volumes)$/.test(word))
  const isTyped = !script && !parent && argv.every(isKnown)
  return isTyped && argv.includes('down') && kept.length < argv.length ? kept.map(shellQuote).join(' ') : undefined
}

export function wipesOfUnknownProgram(call: Invocation): Effect[] {
  const loss = call.args.some((arg) => ONLY_LOOKS.test(arg)) ? undefined : deletedByUnknownClient(call)
  return loss ? [{ kind: 'wipe', loss }] : []
}

export const WIPE_READERS: Readers = (program) => (rowOf(WIPES, program) || isService(program) ? wipesOf : undefined)
