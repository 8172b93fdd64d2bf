import { expect, test } from 'vitest'
import { HIDDEN, redact } from '../../src/text/redact.js'

test.each([
  'ftp://%s@host.invalid',
  'BEARER %s',
  'Authorization: Basic %s',
  ...['TOKEN', 'Secret', 'passwd', 'MYSQL_PWD', 'api_key'].map((name) => `${name}=%s`),
  ...['token', 'password', 'secret', 'api-key'].map((name) => `deploy --${name} %s`),
  ...['mysql', 'mariadb'].map((program) => `${program} -p%s`),
  ...['redis', 'valkey', 'keydb'].map((server) => `${server}-cli -a %s`),
  ...['mongosh', 'cqlsh', 'sshpass', 'docker login', 'podman login'].map((program) => `${program} -p %s`),
  ...['sqlcmd', 'bcp'].map((program) => `${program} -P %s`),
  'REDISCLI_AUTH=%s',
  'curl -u me:%s',
  `-----BEGIN ${'PRIVATE'} KEY-----%s`,
])('%j is redacted by its label alone', (form) => {
  expect(redact(form.replace('%s', 'k3jx9qpz'))).toBe(form.replace('%s', HIDDEN))
})
