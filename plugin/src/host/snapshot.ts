// What a live agent's latest request carried. The engine's `hosts/dsh/live.py` reads this.
import type { Agent, Context, Message, Session } from './dsh'
import { projection } from './projections'
import type { SkillLists } from './skills'

const INJECTED = ['agent-instructions', 'skill-catalog']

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
  }
}

/** As of now: a server may have failed, or been turned off, since the latest request. */
function callableTools(ctx: Context, agent: Agent): string[] | undefined {
  const tools = ctx.get('tools')
  return (
    tools && [...new Set([...tools.schemas(), ...tools.schemas(agent)].map(({ name }) => name))]
  )
}

function lastRequest(session: Session): object | undefined {
  const header = session.requestHeader()
  if (!header) return undefined
  const messages = session.deriveMessages()
  const blocks = messages
    .filter(({ source }) => source && INJECTED.includes(source.kind))
    .map((message) => ({ text: textOf(message), source: message.source }))
  const compacted = justCompacted(session)
  return {
    model: header.config.model,
    tools: header.tools ?? [],
    system: messages
      .filter(({ role }) => role === 'system')
      .map(textOf)
      .filter(Boolean),
    // A compaction removes the blocks, and the next request sends new ones.
    blocks: compacted ? null : blocks,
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
