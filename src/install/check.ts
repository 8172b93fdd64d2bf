/** One line of `doctor`. A fault makes it exit 1; a warning does not. */
export interface Check {
  name: string
  status: 'ok' | 'warning' | 'fault'
  detail: string
  /** A command or a step that repairs it. */
  fix?: string
}

const checkWith =
  (status: Check['status']) =>
  (name: string, detail: string, fix?: string): Check => ({ name, status, detail, fix })

export const ok = checkWith('ok')
export const warning = checkWith('warning')
export const fault = checkWith('fault')
