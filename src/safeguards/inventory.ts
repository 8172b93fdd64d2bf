/** Our own sensors. A name is permanent: never renumber, reuse or drop one. */
export const SAFEGUARD_INVENTORY = [
  { name: '01-forbidden-target', introduced: '2026-12-25' },
  { name: '02-force-push', introduced: '2026-12-25' },
  { name: '03-mass-deletion', introduced: '2026-12-25' },
  { name: '04-override', introduced: '2026-12-25' },
  { name: '05-forced-branch', introduced: '2026-12-25' },
  { name: '06-invalid-policy', introduced: '2026-12-25' },
  { name: '07-hook-mended', introduced: '2026-12-25' },
  { name: '08-hook-error', introduced: '2026-12-25' },
  { name: '09-guard-stop', introduced: '2026-12-25' },
  { name: '10-guard-confirmed', introduced: '2026-12-25' },
  { name: '11-guard-rejected', introduced: '2026-12-25' },
  { name: '12-guard-pass-by-memory', introduced: '2026-12-25' },
  { name: '13-agent-hook-error', introduced: '2026-12-25' },
  { name: '14-gate-closed', introduced: '2026-12-25' },
  { name: '15-gate-tripped', introduced: '2026-12-25' },
  { name: '16-model-unavailable', introduced: '2026-12-25' },
  { name: '17-guardian-error', introduced: '2026-12-25' },
  { name: '18-snapshot-failed', introduced: '2026-12-29' },
  { name: '19-work-lost', introduced: '2026-12-29' },
  { name: '20-target-changed', introduced: '2026-12-29' },
  { name: '21-secret', introduced: '2026-12-29' },
  { name: '22-guard-pass-recoverable', introduced: '2026-12-29' },
] as const

export type SafeguardName = (typeof SAFEGUARD_INVENTORY)[number]['name']
