// What the engine's `hosts/dsh/live.py` must know of an agent's tools on demand.
import type { Agent, Context } from '../dsh'
import type { OnDemand } from '.'
import { LOAD_TOOLS } from './tool-index'

export async function onDemandState(ctx: Context, agent: Agent, onDemand: OnDemand) {
  const { session } = agent
  const assemble = async () => ctx.get('systemPrompt')?.assemble({ agent, scope: agent })
  const last = session.requestHeader()?.tools
  const sent = new Set((last ?? (await assemble())?.tools)?.map(({ name }) => name))
  // The listener sees every tool. Servers may have come or gone since the last request.
  if (last && sent.has(LOAD_TOOLS)) await assemble()
  const tools = sent.has(LOAD_TOOLS) ? onDemand.toolsOf(agent) : []
  return {
    onDemand: onDemand.patterns,
    waiting: tools.filter(({ name }) => !sent.has(name)),
    added: session.toolHistory?.().updates.map((step) => step.additions.map(({ name }) => name)),
  }
}
