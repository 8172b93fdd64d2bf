import { type SpawnSyncReturns, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isatty } from 'node:tty'
import { UserError } from '../../errors.js'
import { configValue } from '../../git/config.js'
import type { Repository } from '../../git/repository.js'
import { tryGit } from '../../git/run.js'
import { withScratchFolder } from '../../git/scratch-folder.js'
import type { Policy } from '../../policy/schema.js'
import { type PublicKey, parsePublicKey } from '../../policy/sections/approvers.js'
import { PRIVATE_KEY_HEADER } from '../../text/secret-shapes.js'

// Keeps a signature that was made for a commit, or for anything else, from passing as an approval.
const NAMESPACE = 'safety-hooks-approval'
const FINGERPRINT = /SHA256:[A-Za-z\d+/]{43}/

/** A key file, or a public key whose private half is in an SSH agent. `program` stands in for ssh-keygen. */
export type SigningKey = ({ file: string } | { line: string }) & { program?: string | undefined }

const fingerprintOf = ({ blob }: PublicKey): string =>
  `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`

/** What the policy calls this key: its comment, else the fingerprint. Undefined if it is not listed. */
export function approverWith(policy: Policy, fingerprint: string | undefined): string | undefined {
  const key = policy.approvers.map(parsePublicKey).find((key) => key && fingerprintOf(key) === fingerprint)
  return key && (key.comment || fingerprint)
}

/** Git's own SSH signing key, if the policy lists it. */
export function listedGitKey(repository: Repository, policy: Policy): SigningKey | undefined {
  if (policy.approvers.length === 0) return undefined
  const command =
    configValue(repository, 'gpg.format') === 'ssh' && configValue(repository, 'gpg.ssh.defaultkeycommand')
  const named =
    tryGit(repository, ['config', '--type=path', 'user.signingKey']) ??
    (command ? spawnSync(command, { shell: true, encoding: 'utf8' }).stdout.split('\n')[0] : undefined)
  if (!named) return undefined
  const line = named.replace(/^key::/, '')
  const [publicKey, file] = [parsePublicKey(line), resolve(repository.cwd, named)]
  const key = publicKey ? { line } : { file }
  const fingerprint = publicKey ? fingerprintOf(publicKey) : fingerprintOfFile(file)
  return approverWith(policy, fingerprint) ? { ...key, program: configValue(repository, 'gpg.ssh.program') } : undefined
}

function fingerprintOfFile(file: string): string | undefined {
  return spawnSync('ssh-keygen', ['-l', '-f', file], { encoding: 'utf8' }).stdout?.match(FINGERPRINT)?.[0]
}

export function keyInFile(file: string): SigningKey {
  const advice = 'Name one such as ~/.ssh/id_ed25519.'
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UserError(`There is no key file ${file}. ${advice}`)
  if (!PRIVATE_KEY_HEADER.test(readFileSync(file, 'utf8')) && !fingerprintOfFile(file))
    throw new UserError(`${file} holds no SSH key. ${advice}`)
  return { file: resolve(file) }
}

export function sign(repository: Repository, key: SigningKey, text: string): string {
  return withScratchFolder(repository, (folder) => {
    const message = join(folder, 'approval')
    const keyFile = 'file' in key ? key.file : join(folder, 'key.pub')
    writeFileSync(message, text)
    if ('line' in key) writeFileSync(keyFile, `${key.line}\n`, { mode: 0o600 })
    const program = key.program ?? 'ssh-keygen'
    // It asks for a passphrase only while its input is the terminal.
    const result = spawnSync(program, ['-Y', 'sign', '-n', NAMESPACE, '-f', keyFile, message], {
      stdio: ['inherit', 'pipe', isatty(0) ? 'inherit' : 'pipe'],
      encoding: 'utf8',
    })
    if (result.status !== 0)
      throw new UserError(`Nothing was approved, as ${program} could not sign. ${causeOf(result)}`.trim())
    return readFileSync(`${message}.sig`, 'utf8')
  })
}

/** The fingerprint of the key that signed exactly this text. */
export function signerOf(
  repository: Repository,
  text: string,
  signature: string,
): { fingerprint: string } | { problem: string } {
  const result = withScratchFolder(repository, (folder) => {
    writeFileSync(join(folder, 'signature'), signature)
    const args = ['-Y', 'check-novalidate', '-n', NAMESPACE, '-s', join(folder, 'signature')]
    return spawnSync('ssh-keygen', args, { input: text, encoding: 'utf8' })
  })
  const fingerprint = result.status === 0 && result.stdout.match(FINGERPRINT)?.[0]
  if (fingerprint) return { fingerprint }
  return {
    problem:
      result.status === null ? `it cannot be checked. ${causeOf(result)}` : 'it was altered after it was signed.',
  }
}

function causeOf({ error, status, stderr }: SpawnSyncReturns<string>): string {
  return status === null && error ? `Install OpenSSH 8.2 or later (${error.message}).` : (stderr ?? '')
}
