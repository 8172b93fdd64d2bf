import { tmpdir } from 'node:os'
import { defineConfig } from 'vitest/config'
import { memoryFolder } from './test/support/memory-folder.js'

const UNIT = 'test/**/*.unit.test.ts'

process.env.TMPDIR ??= memoryFolder() ?? tmpdir()
// Every worker would read them as it starts, and no test leaves this machine.
delete process.env.NODE_EXTRA_CA_CERTS

export default defineConfig({
  // As the build does.
  plugins: [
    {
      name: 'text',
      transform: (code, id) => (/\.(awk|sh|yml)$/.test(id) ? `export default ${JSON.stringify(code)}` : null),
    },
  ],
  test: {
    setupFiles: ['test/support/isolate.ts'],
    testTimeout: 120_000,
    hookTimeout: 240_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'unit', include: [UNIT] } },
      {
        extends: true,
        test: {
          name: 'program',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT, 'test/clients/**', 'test/hosts/**'],
          globalSetup: ['test/support/build.ts', 'test/support/run-folder.ts'],
        },
      },
    ],
  },
})
