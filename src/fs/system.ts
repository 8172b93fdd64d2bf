/** node:os, loaded on first use: most hook calls never ask it anything. */
export function system(): typeof import('node:os') {
  return require('node:os')
}
