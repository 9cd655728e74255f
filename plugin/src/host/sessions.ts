// Finding the session that a route call names.
import type { Agent, Context, Services, SessionLog } from './dsh'
import { Fault } from './fault'

/** What a question is about. A subagent that has finished has a session, but no agent. */
export interface Subject {
  agent?: Agent
  session?: SessionLog
}

export const subjectOf = (agent: Agent | undefined): Subject => ({ agent, session: agent?.session })

export async function findSession(
  ctx: Context,
  controller: Services['sessionController'],
  id: string,
): Promise<Subject> {
  const agent = (await controller.resolveAgent(id)).agent ?? ctx.get('agents')?.get(id)
  if (agent) return subjectOf(agent)
  const { meta, events } = await controller.inspect(id).catch(() => {
    throw new Fault(
      'session',
      'sessionId names no session that can be opened',
      'sessionId 对应的会话不存在或无法打开',
    )
  })
  const snapshotEvents = (from: number, to: number) => events.slice(from, to)
  return { session: { header: meta, seq: events.length, snapshotEvents } }
}
