// The JSON that passes from the engine to the panel: only the members that the plugin reads.

export type FaultKind =
  'input' | 'session' | 'missing' | 'version' | 'crashed' | 'timeout' | 'internal'

export interface Suggestion {
  severity: 'high' | 'medium' | 'low'
  rule: string
  text: string
  savesTokens: number
  title: string
  path: string | null
  line?: number | null
}

export interface Origin {
  source: string
  path: string | null
}

export interface LeftOut {
  path: string | null
  name: string
  state: 'dropped' | 'truncated' | 'duplicate' | 'invalid' | 'hidden' | 'shadowed' | 'not-read'
  reason: string
  line?: number | null
}

export interface Tool {
  name: string
  tokens: number
  server?: string | null
}

export interface Carried {
  kind: 'instruction' | 'skill' | 'system'
  tokens: number
  superseded: boolean
  paths: string[]
}

export interface Report {
  cwd: string
  total: {
    tokens: number
    stockTokens: number
    severity: 'green' | 'yellow' | 'red'
    exact: boolean
    billedPromptTokens?: number | null
  }
  injected: {
    system: { tokens: number }
    later: { tokens: number; items: Carried[] }
    instructions: {
      root: string
      blockTokens: number
      files: { path: string; tokens: number; superseded: boolean }[]
    }
    skills: { blockTokens: number; items: (Origin & { name: string; tokens: number })[] }
    tools: {
      schemaTokens: number
      items: Tool[]
      mcp: {
        servers: { server: string; schemaTokens: number; savesTokens: number }[]
        totalTokens: number
      }
    }
  }
  leftOut: LeftOut[]
  unknown: { what: string; why: string }[]
  conflicts: { name: string; winner: Origin; shadowed: Origin[] }[]
  suggestions: Suggestion[]
}

export interface Usage {
  uses: number | null
  requests: number
  /** `new`: not used yet, but too recent to be called unused. */
  verdict: 'used' | 'unused' | 'new' | 'gone' | null
}

export interface History {
  requests: number
  headline: string
  items: (Usage & { kind: 'tool' | 'skill' | 'instruction'; name: string })[]
  servers: (Usage & { name: string })[]
  suggestions: (Omit<Suggestion, 'title' | 'path'> & {
    rule: 'unused-server' | 'unused-skill' | 'unused-tools'
    names: string[]
    file: string
    setting: string
    how: string
  })[]
}
