// Tools on demand: leaves schemas out of a request until the session needs them. The tools stay
// registered, so the host runs and checks every call as before. The engine plays no part.
import { alwaysSent } from '../../../../src/context_doctor/hosts/dsh/tools/on_demand/load_tools.json'
import type { Phrase } from '../../language'
import { matcher, patternsOf } from '../../patterns'
import type { Agent, Assembly, Context, Session, ToolSchema } from '../dsh'
import { justAskedFor, SentTools } from './loaded'
import { answer, namesIn, USAGE } from './lookup'
import { indexOf, isOurs, LOAD_TOOLS, loader } from './tool-index'

const CODE_MODE = 'run_code'
const LATE_TOOLS = `More tools to load with ${LOAD_TOOLS}:`

const WRONG_VALUE: Phrase = {
  en: 'onDemand in the config of context-doctor must be a list of tool names and * patterns. Every tool is sent.',
  zh: 'context-doctor 配置中的 onDemand 必须是由工具名和 * 通配模式组成的列表。现发送全部工具。',
}

export class OnDemand {
  readonly #sent = new WeakMap<Session, SentTools>()
  /** All of an agent's tools, at its latest assembly. */
  readonly #tools = new WeakMap<Agent, ToolSchema[]>()
  readonly #registered = new Map<Agent, () => void>()

  /** `setting` gives the current value of `onDemand`, right or wrong. */
  constructor(private readonly setting: () => unknown) {}

  get patterns(): string[] {
    return patternsOf(this.setting()) ?? []
  }

  get problems(): Phrase[] {
    return patternsOf(this.setting()) ? [] : [WRONG_VALUE]
  }

  listen(ctx: Context): void {
    ctx.on('system-prompt/assemble', async (_assembly, { agent, signal }, next) => {
      const assembly = await next()
      if (!agent) return assembly
      try {
        const reduced = this.reduce(assembly, agent)
        // Only a real step has a signal. Before the first, the preset can still become code mode.
        if (signal && reduced !== assembly) this.#register(agent)
        return reduced
      } catch (error) {
        console.error('context-doctor: every tool is sent:', error)
        return assembly
      }
    })
    ctx.effect(() => () => {
      for (const unregister of this.#registered.values()) unregister()
    })
  }

  toolsOf(agent: Agent): ToolSchema[] {
    return this.#tools.get(agent) ?? []
  }

  reduce(assembly: Assembly, agent: Agent): Assembly {
    const tools = assembly.tools.filter((tool) => tool.name !== LOAD_TOOLS || !isOurs(tool))
    this.#tools.set(agent, tools)
    const whole = tools.length === assembly.tools.length ? assembly : { ...assembly, tools }
    if (tools.some(({ name }) => name === CODE_MODE || name === LOAD_TOOLS)) return whole
    const { session } = agent
    const sent = (this.#sent.get(session) ?? new SentTools()).catchUp(session)
    this.#sent.set(session, sent)
    const { patterns } = this
    if (!patterns.length && !sent.loader) return whole

    const isSet = matcher(patterns)
    const needed = new Set([...alwaysSent, ...justAskedFor(session, tools)])
    if (assembly.sections.some(({ name, text }) => name === 'plan:policy' && text)) {
      needed.add('exit_plan_mode')
    }
    const waits = ({ name }: ToolSchema) =>
      !sent.names.has(name) && !needed.has(name) && (sent.isListed(name) || isSet(name))
    const waiting = tools.filter(waits)
    if (!waiting.length && !sent.loader) return whole

    // A change to a tool that was sent would break the cache. So the index stays as it is, and the
    // tools of a server that starts later are named in the runtime context, which is appended.
    const late = sent.loader ? waiting.filter(({ name }) => !sent.isListed(name)) : []
    const notes = late.length ? [{ name: LOAD_TOOLS, text: `${LATE_TOOLS}\n${indexOf(late)}` }] : []
    return {
      ...assembly,
      tools: [...tools.filter((tool) => !waits(tool)), sent.loader ?? loader(waiting)],
      contexts: [...assembly.contexts, ...notes],
    }
  }

  /** For this agent alone: code mode would print a global tool into every request. */
  #register(agent: Agent): void {
    if (this.#registered.has(agent)) return
    const unregister = agent.ctx.tools.register<{ text: string }>({
      ...loader([]),
      output: { schema: { type: 'object' }, render: (_args, { text }) => [{ type: 'text', text }] },
      execute: async (args, call) => {
        const names = namesIn(args)
        if (!names) throw new Error(USAGE)
        return { text: answer(names, this.toolsOf(call.agent ?? agent)) }
      },
    })
    this.#registered.set(agent, unregister)
    agent.ctx.effect(() => () => this.#registered.delete(agent))
  }
}
