// The parts of the host's server API that the plugin uses, as both lines have them.
import type { CompactionState } from '../advice'

export interface ToolSchema {
  name: string
  description: string
  parameters: object
}

export interface Message {
  role: string
  source?: { kind: string }
  content: { type: string; text?: string }[]
}

export interface SessionEvent {
  type: string
  data: object
}

export interface ModelChoice {
  provider: string
  model: string
}

interface CompactionPolicy {
  thresholdRatio?: number
  /** 0.2.1 only. */
  headroomTokens?: number
  retainRatio?: number
  maxTokens?: number
  summarizationProvider?: string
  summarizationModel?: string
}

export interface Compaction {
  config?: CompactionPolicy & { auto?: boolean; modelPolicies?: (ModelChoice & CompactionPolicy)[] }
}

export interface SessionLog {
  header: { id: string; cwd?: string; version: number; origin?: string }
  /** The number of events logged. */
  seq: number
  snapshotEvents(fromSeq: number, toSeq: number): SessionEvent[]
}

export interface Session extends SessionLog {
  eventAt(seq: number): SessionEvent | undefined
  /** 0.2.1 only: the tools that joined since the prompt was last written whole. */
  toolHistory?(): { updates: { additions: ToolSchema[] }[] }
  deriveMessages(): Message[]
  requestHeader():
    | { config: { provider: string; model: string; maxTokens?: number }; tools?: ToolSchema[] }
    | undefined
}

export interface Assembly {
  sections: { name: string; text: string }[]
  /** The parts of the runtime context, which the host appends whenever it changes. */
  contexts: { name: string; text: string }[]
  tools: ToolSchema[]
  variables: { model?: string }
}

export interface Agent {
  /** What is registered here belongs to this agent alone. */
  ctx: Context & Pick<Services, 'tools'>
  session: Session
  options: ModelChoice & { maxTokens?: number }
}

export interface Skill {
  name: string
  description: string
  source: string
  provider: string
  path?: string
  invocation?: { modelInvocable: boolean }
}

export interface SkillLookup {
  cwd: string
  scope: Agent
}

export interface Skills {
  snapshot(lookup: SkillLookup): Promise<{ skills: Skill[] }>
  // Internals: shadowed skills have no public call.
  layers: { global: unknown; chainLayers(scope: Agent): unknown[] }
  listLayerCandidates(
    layer: unknown,
    lookup: SkillLookup,
  ): Promise<{ entries: { candidate: Skill & { rank: number } }[] }>
}

export interface Projections {
  agentPreset?: string | null
  modelSelection?: { next: ModelChoice | null }
  contextPressure?: { pressureTokens?: number; projectedTokens?: number; contextWindow?: number }
  contextDoctorCompaction?: CompactionState
}

/** A value that the host folds from a session's events, and sends to the page. */
interface ProjectionDefinition<State> {
  key: keyof Projections
  stateVersion: number
  stateSchema: { parse(state: State): State }
  init(): State
  apply(state: State, event: SessionEvent): State
  wire: { viewSchema: { parse(view: State): State }; view(state: State): State }
}

export interface Services {
  agents: { get(sessionId: string): Agent | undefined }
  tools: {
    /** What can be called now; without an agent, only the tools that every agent has. */
    schemas(agent?: Agent): ToolSchema[]
    register<Value>(
      tool: ToolSchema & {
        output: { schema: object; render(args: unknown, value: Value): Message['content'] }
        execute(args: unknown, call: { agent?: Agent }): Promise<Value>
      },
    ): () => void
  }
  commands: {
    find(agent: Agent, name: string): object | undefined
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(call: {
        agent: Agent
        rawInput: string
      }): Promise<{ kind: 'success' | 'error'; text: string }>
    }): () => void
  }
  connection: {
    fetch: {
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): void
    }
  }
  sessionController: {
    /** Resumes a stored session. It refuses a subagent's. */
    resolveAgent(sessionId: string): Promise<{ agent?: Agent }>
    /** Reads a session without resuming it. */
    inspect(sessionId: string): Promise<{ meta: SessionLog['header']; events: SessionEvent[] }>
  }
  sessionProjections: {
    snapshot(session: Session, keys: (keyof Projections)[]): { values: Projections }
    register<State>(definition: ProjectionDefinition<State>): void
  }
  systemPrompt: {
    assemble(options: { agent: Agent; scope: Agent }): Promise<Assembly>
  }
  skills: Skills
  llm: {
    resolveModelInfo(
      provider: string,
      model: string,
    ): Promise<{ context?: { contextWindow: number }; defaultMaxTokens?: number }>
  }
  agentDefaultModel: { currentSelection(): ModelChoice }
  agentPresets: { serviceFor(agent: Agent, name: 'compaction'): Compaction | undefined }
  compaction: Compaction
  settings: {
    /** 0.1.5 only. */
    register?<Value>(namespace: string, schema: unknown, options: { base: Value }): { get(): Value }
  }
  /** 0.2.1 only, where the model can change it. */
  workingDirectory: { get(session: Session): string | undefined }
}

export interface Context {
  /** The profile's folder, as a URL. */
  baseUrl: string
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `use` in the profiles that have these services. */
  inject<Name extends keyof Services>(
    names: Name[],
    use: (ctx: Context & Pick<Services, Name>) => void,
  ): void
  effect(setUp: () => () => void): void
  on(
    event: 'system-prompt/assemble',
    listener: (
      assembly: Assembly,
      call: { agent?: Agent; signal?: AbortSignal },
      next: () => Promise<Assembly>,
    ) => Promise<Assembly>,
  ): void
  on(event: string, listener: () => void): void
}
