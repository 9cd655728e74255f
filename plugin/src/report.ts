// The JSON that passes from the engine to the panel: only the members that the plugin reads.

export type FaultKind =
  'input' | 'session' | 'missing' | 'version' | 'crashed' | 'timeout' | 'internal'

export interface Report {
  cwd: string
}
