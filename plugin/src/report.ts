// The JSON that passes from the engine to the panel: only the members that the plugin reads.

export const COMMAND = 'context-audit'

export type FaultKind =
  'input' | 'session' | 'missing' | 'version' | 'crashed' | 'timeout' | 'internal'

/** The setting that takes a server, a skill or a group of tools out of the request. */
export interface Switch {
  kind: 'server' | 'skill' | 'tool'
  names: string[]
  savesTokens: number
  file: string
  setting: string
  how: string
  /** What else it turns off, and where. */
  effect: string
  takesEffect: 'new-session' | 'restart'
}

/** Switches with the same words, as the engine sends them. */
export interface SwitchGroup extends Omit<Switch, 'names' | 'savesTokens' | 'file'> {
  members: [names: string[], savesTokens: number, file: string][]
}

export const switchesOf = (groups: SwitchGroup[]): Switch[] =>
  groups.flatMap(({ members, ...words }) =>
    members.map(([names, savesTokens, file]) => ({ ...words, names, savesTokens, file })),
  )

/** A heading and its own text, without its subsections. */
export interface Section {
  heading: string
  line: number
  tokens: number
  kind: 'reference' | 'mixed' | 'rules'
}

export interface CardEntry {
  text: string
  path: string | null
  line: number | null
  savesTokens: number
  switches: Switch[]
  /** The shell command that `text` says to run, or empty. */
  command: string
}

/** All findings of one rule. */
export interface Card {
  rule: string
  title: string
  kind: 'fault' | 'saving'
  severity: 'high' | 'medium' | 'low'
  /** The sum of the entries' savings, each of which was measured alone. */
  savesTokens: number
  entries: CardEntry[]
  /** Its saving comes from editing an instruction file or a skill. */
  editsText: boolean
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
  stock: boolean
  /** Its schema, if that was left out of the request. */
  onDemandTokens?: number
}

export interface Server {
  server: string
  schemaTokens: number
  /** The latest request still had its tools. */
  turnedOff?: boolean
}

export interface Carried {
  kind: 'instruction' | 'skill' | 'system' | 'plugin'
  /** Of the plugin, or of its section. */
  name?: string | null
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
    system: {
      tokens: number
      items: { path: string | null; name?: string | null; tokens: number }[]
    }
    later: { tokens: number; items: Carried[] }
    instructions: {
      root: string
      blockTokens: number
      files: { path: string; tokens: number; superseded: boolean }[]
    }
    skills: {
      blockTokens: number
      items: (Origin & { name: string; tokens: number; stock: boolean })[]
    }
    tools: {
      schemaTokens: number
      onDemandTokens: number
      items: Tool[]
      mcp: {
        servers: Server[]
        totalTokens: number
      }
    }
  }
  leftOut: LeftOut[]
  unknown: { what: string; why: string; rough?: boolean }[]
  conflicts: { name: string; winner: Origin; shadowed: Origin[] }[]
}

/** What `onDemand` saves in a new session, and what more it could. */
export interface OnDemandOffer {
  /** False in code mode. */
  applies: boolean
  patterns: string[]
  movedTools: number
  savedTokens: number
  /** Loading a tool rewrites the prompt. */
  cacheMiss: boolean
  plan: {
    patterns: string[]
    savesTokens: number
    tools: number
    /** `tools` is a server's count, and 0 for a tool. */
    moves: { name: string; tools: number }[]
    everyday: string[]
    regular: string[]
    switch: Switch
  } | null
}

/** What the `audit` route adds to the report. */
export interface Audit extends Report {
  switches: SwitchGroup[]
  cards: Card[]
  onDemand: OnDemandOffer
  /** For each of the instruction files. */
  sections: Section[][]
  /** Something under `leftOut` was meant for the model. */
  losesText: boolean
  /** Wrong values in the plugin's config. */
  configProblems: string[]
  subagent: boolean
}

export interface Uses {
  kind: 'server' | 'skill' | 'tool'
  name: string
  uses: number
  unused: boolean
}

/** The project's history, applied to one audit. */
export interface Usage {
  /** The total of that audit. */
  tokens: number
  summary: string
  items: Uses[]
  /** The audit's cards and the history's, merged. */
  cards: Card[]
}
