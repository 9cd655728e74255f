// The /guard route. The engine follows each session, so a call sends only the events since the last.
import type { Advice, Fallback } from '../advice'
import type { Context, SessionEvent, SessionLog } from './dsh'
import type { Engine } from './engine'
import { Fault } from './fault'
import { projectCompaction } from './guard-compaction'
import { fallbackTrigger } from './guard-fallback'
import { limitsOf } from './guard-limits'
import { HAS_CELLS } from './live-settings'
import { projection } from './projections'
import { languageOf, serve } from './routes'

type Answer = (Advice & { nextSeq: number }) | { resendFrom: number }

/** A long session goes in parts, so that writing its JSON never holds up the host. */
const CHARACTERS_PER_CALL = 1_000_000

export function serveGuard(ctx: Context, engine: Engine, threshold: () => number): void {
  projectCompaction(ctx)
  const sent = new WeakMap<SessionLog, number>() // A resumed session is a new object, and starts over.
  let queue: Promise<unknown> = Promise.resolve()

  async function advise(
    session: SessionLog | undefined,
    settings: object,
    withConversation: boolean,
  ): Promise<Advice> {
    const end = session?.seq ?? 0
    let fromSeq = (session && sent.get(session)) ?? 0
    for (let resends = 0; resends < 3; ) {
      const events = session ? partOf(session, fromSeq, end) : []
      const toSeq = fromSeq + events.length
      // A later part may hold a compaction, and what that removes need not be counted.
      const conversation = withConversation && toSeq >= end
      const answer = await engine.call<Answer>('guard', {
        ...settings,
        fromSeq,
        events,
        conversation,
      })
      if ('resendFrom' in answer) {
        resends++
        fromSeq = answer.resendFrom
        continue
      }
      if (session) sent.set(session, toSeq)
      const { nextSeq: _, ...advice } = answer
      if (toSeq >= end) return advice
      fromSeq = toSeq
    }
    throw new Fault(
      'crashed',
      "Context Doctor's engine keeps stopping. Try again.",
      'Context Doctor 的引擎反复停止，请重试。',
    )
  }

  serve(ctx, 'guard', async (query, { agent, session }) => {
    const settings = {
      sessionId: session?.header.id ?? null,
      cwd: session?.header.cwd,
      // It tells the engine which line of DSH this is.
      logVersion: session?.header.version ?? (HAS_CELLS ? 4 : 3),
      thresholdRatio: threshold(),
      lang: languageOf(query),
      subagent: session?.header.origin === 'subagent',
      ringTokens: projection(ctx, agent, 'contextPressure')?.projectedTokens,
      // A finished subagent has no agent to ask: its log gives the limits.
      ...(session && !agent ? {} : await limitsOf(ctx, agent)),
    }
    // One at a time, or the button and the gauge would each send a whole session.
    const advice = queue.then(() => advise(session, settings, query.get('conversation') === '1'))
    queue = advice.catch(() => {}) // The caller gets the failure.
    return advice
  })

  serve(ctx, 'guard-fallback', async (_query, { agent }): Promise<Fallback> => {
    const limits = await limitsOf(ctx, agent)
    return {
      thresholdRatio: threshold(),
      contextWindow: limits.model?.contextWindow ?? null,
      triggerTokens: fallbackTrigger(limits),
    }
  })
}

function partOf(session: SessionLog, fromSeq: number, end: number): SessionEvent[] {
  const events: SessionEvent[] = []
  let size = 0
  for (const event of session.snapshotEvents(fromSeq, end)) {
    const slimmed = slim(event)
    size += JSON.stringify(slimmed).length
    events.push(slimmed)
    if (size > CHARACTERS_PER_CALL) break
  }
  return events
}

/** Without what never reaches the model: a reply's stream repeats its content. */
function slim(event: SessionEvent): SessionEvent {
  if (event.type !== 'assistant/message' && event.type !== 'tool/result') return event
  return { ...event, data: { ...event.data, stream: undefined, meta: undefined } }
}
