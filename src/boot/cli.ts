#!/usr/bin/env node
import { cacheCode, load } from './load.js'

// Only the commands that run on every commit or tool call are worth a cache.
if (['agent', 'check', 'gate', 'hook'].includes(process.argv[2] ?? '')) cacheCode()
load(FIRST_PART)
