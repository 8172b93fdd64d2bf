import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    root: fileURLToPath(new URL('../..', import.meta.url)),
    include: ['test/clients/*.test.ts'],
    globalSetup: ['test/support/build.ts', 'test/support/run-folder.ts', 'test/clients/fetch-clients.ts'],
    testTimeout: 300_000,
    maxWorkers: 1,
  },
})
