// What a live agent's latest request carried. The engine's `hosts/dsh/live.py` reads this.
import type { Agent, Context, Message, Session } from './dsh'
import { projection } from './projections'
import type { SkillLists } from './skills'

// The engine decides which of the other messages are resident.
const CONVERSATION = ['user', 'tool', 'model']

const textOf = ({ content }: Message) => content.map(({ text }) => text ?? '').join('')

export function directoryOf(ctx: Context, { session }: Agent): string {
  return ctx.get('workingDirectory')?.get(session) ?? session.header.cwd ?? process.cwd()
}

export async function snapshot(ctx: Context, agent: Agent, skills: SkillLists): Promise<object> {
  const cwd = directoryOf(ctx, agent)
  const preset = projection(ctx, agent, 'agentPreset')
  return {
    ...(lastRequest(agent.session) ?? (await firstRequest(ctx, agent))),
    logVersion: agent.session.header.version,
    cwd,
    preset,
    billedTokens: projection(ctx, agent, 'contextPressure')?.pressureTokens,
    skills: await skills.of({ cwd, scope: agent }, preset),
    version: await hostVersion(),
    callable: callableTools(ctx, agent),
    sections: fixedSections(ctx, agent),
  }
}

/** As of now: a server may have failed, or been turned off, since the latest request. */
function callableTools(ctx: Context, agent: Agent): string[] | undefined {
  const tools = ctx.get('tools')
  return (
    tools && [...new Set([...tools.schemas(), ...tools.schemas(agent)].map(({ name }) => name))]
  )
}

type Sections = Map<string, { name: string; text: unknown }>
interface Layered {
  layers?: { merge?(scope: Agent, pick: (layer: { sections: unknown }) => unknown): Sections }
}

/** The prompt's sections of fixed text. A computed one is not asked: that could change its plugin. */
function fixedSections(ctx: Context, agent: Agent): object[] {
  const layers = (ctx.get('systemPrompt') as Layered | undefined)?.layers
  try {
    return [...(layers?.merge?.(agent, (layer) => layer.sections).values() ?? [])]
      .filter(({ text }) => typeof text === 'string')
      .map(({ name, text }) => ({ name, text }))
  } catch {
    return [] // `layers` is not public. The engine then names the plugins instead.
  }
}

function lastRequest(session: Session): object | undefined {
  const header = session.requestHeader()
  if (!header) return undefined
  const messages = session.deriveMessages()
  const blocks = messages
    .filter(({ role }) => role === 'user' || role === 'system')
    .filter(({ source }) => !CONVERSATION.includes(source?.kind ?? 'user'))
    .map((message) => {
      const { role, source, content } = message
      return role === 'system' ? { source, content } : { source, text: textOf(message) }
    })
  const compacted = justCompacted(session)
  return {
    provider: header.config.provider,
    model: header.config.model,
    tools: header.tools ?? [],
    system: [],
    blocks,
    // A compaction removes the blocks, and the next request sends new ones.
    compacted,
  }
}

function justCompacted(session: Session): boolean {
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const type = session.eventAt(seq)?.type
    if (type === 'compaction/summary') return true
    if (type === 'assistant/message') break
  }
  return false
}

/** Before the first message the host can assemble all but the blocks, which the engine predicts. */
async function firstRequest(ctx: Context, agent: Agent): Promise<object> {
  const { renderPrompt } = await import('@deepseek-ai/dsh-system-prompt')
  const assembly = await ctx.get('systemPrompt')?.assemble({ agent, scope: agent })
  return {
    provider: agent.options.provider,
    model: assembly?.variables.model ?? agent.options.model,
    tools: assembly?.tools ?? [],
    system: assembly ? [renderPrompt(assembly)] : [],
  }
}

async function hostVersion(): Promise<string | undefined> {
  try {
    return (await import('@deepseek-ai/dsh-app-boot')).getDshRuntimeVersion?.()
  } catch {
    return undefined // The engine then names the line alone.
  }
}
