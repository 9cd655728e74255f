// Holds one agent open in a real host. Each line of stdin is a request, answered on stdout
// when the agent is idle again: {"say": text} runs a turn, {"command": line} a slash command, and
// {"pick": id} chooses the model of the next request.
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

export const name = 'rig-driver'
export const inject = ['agents', 'agentDefaultModel', 'commands', 'compaction', 'llm',
  'sessionProjections', 'sessions', 'tokenMeter']

export function apply(ctx, config) {
  const exit = ctx.get('appExit')
  drive(ctx, config).then(() => exit(0), (error) => {
    console.error(error)
    exit(1)
  })
}

async function drive(ctx, { resume }) {
  await ctx.get('loader')?.await()
  let { provider, model } = ctx.agentDefaultModel.currentSelection()
  const agentOptions = { provider, model }
  const meta = { cwd: process.cwd() }
  const { agent } = await (resume
    ? ctx.agents.resume({ resumeSessionId: resume, agentOptions })
    : ctx.agents.create({ sessionId: `session-${randomUUID()}`, meta, agentOptions }))
  const { session } = agent
  // The headless profile has no model picker, so use the hook that the web's picker uses.
  agent.ctx.on('agent/request', async (_request, next) => ({ ...(await next()), model }))

  let sent = 0
  for await (const line of createInterface({ input: process.stdin })) {
    const { say, command, pick } = JSON.parse(line)
    model = pick ?? model
    const info = await ctx.llm.resolveModelInfo(provider, model)
    const limits = { contextWindow: info.context.contextWindow, maxTokens: info.defaultMaxTokens }
    let outcome = null
    if (say) {
      const content = [{ type: 'text', text: say }]
      agent.followup({ id: randomUUID(), role: 'user', content, source: { kind: 'user' } })
    } else if (command) {
      outcome = (await ctx.commands.execute(agent, command, [], new AbortController().signal)).result
    }
    await agent.whenIdle()
    await ctx.sessions.flush(session)
    const events = session.snapshotEvents().slice(sent)
    const state = {
      outcome,
      ring: ringOf(ctx, session),
      meter: ctx.tokenMeter.measure(session).totalTokens,
      params: {
        sessionId: session.id,
        cwd: session.header.cwd,
        logVersion: session.header.version,
        fromSeq: sent,
        events,
        model: { provider, model, ...limits },
        compaction: ctx.compaction.config,
      },
    }
    sent += events.length
    process.stdout.write(`${JSON.stringify(state)}\n`)
  }
}

function ringOf(ctx, session) {
  try {
    return ctx.sessionProjections.snapshot(session).values.contextPressure
  } catch {
    return null // 0.1.5 throws after a negative or fractional usage.
  }
}
