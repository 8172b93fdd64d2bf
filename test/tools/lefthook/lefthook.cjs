#!/usr/bin/env node
const { spawnSync } = require('node:child_process')

const binary = require.resolve(`lefthook-${process.platform}-${process.arch}/bin/lefthook`)
process.exitCode = spawnSync(binary, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1
