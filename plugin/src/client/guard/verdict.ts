// Whether the button is due, and why: the engine's advice or, without it, DSH's ring.
import type { Advice, Fallback } from '../../advice'
import type { Say } from '../../language'
import { useSay } from '../locale'
import { useRoute } from '../route'
import { percent, type SessionProps, useSessionAdvice, useSettingsRevision } from './session'

export type Verdict = Pick<Advice, 'compact' | 'compactionHelps' | 'nearLimit' | 'explanation'>

interface Ring {
  tokens: number
  window: number
  /** The share, rounded to the whole percent that the ring shows. */
  shown: number
}

/** After a compaction the ring stays too high until the next reply, so it is `outdated`. */
export function useVerdict(session: SessionProps, outdated: boolean) {
  const say = useSay()
  const ring = useRing(session)
  const { advice, failed } = useSessionAdvice(session)
  const fallback = useRoute<Fallback>(
    'guard-fallback',
    { sessionId: session.sessionId },
    useSettingsRevision(session),
  ).value
  // Without usage from the provider, the ring shows about 0%.
  const reading = ring && advice?.billed !== false ? percent(ring.shown) : ''
  let verdict: Verdict | undefined = advice
  if ((failed || advice?.known === false) && ring && fallback && !outdated) {
    verdict = byTheRing(ring, fallback, say)
  }
  return { verdict, reading }
}

function useRing({ useProjection }: SessionProps): Ring | undefined {
  const pressure = useProjection('contextPressure')
  const tokens = pressure?.projectedTokens ?? pressure?.pressureTokens
  const window = pressure?.contextWindow
  if (tokens === undefined || !window) return undefined
  return { tokens, window, shown: Math.min(100, Math.round((tokens / window) * 100)) / 100 }
}

function byTheRing(ring: Ring, fallback: Fallback, say: Say): Verdict {
  const { thresholdRatio, triggerTokens, contextWindow } = fallback
  const window = contextWindow ?? ring.window
  const share = Math.max(ring.tokens / window, window === ring.window ? ring.shown : 0)
  const nearLimit = triggerTokens !== null && ring.tokens >= triggerTokens
  const reached = share >= thresholdRatio
  const source = say(
    'Context Doctor cannot count this session now, so it goes by DSH’s ring. ',
    'Context Doctor 暂时无法统计本会话，因此以 DSH 的圆环为准。',
  )
  const reason = reached
    ? say(
        `That has reached your threshold of ${percent(thresholdRatio)}.`,
        `圆环已达到你设定的提醒比例 ${percent(thresholdRatio)}。`,
      )
    : say('That is near this model’s first limit.', '圆环已接近该模型最先到达的上限。')
  const explanation = source + reason
  return { compact: reached || nearLimit, compactionHelps: true, nearLimit, explanation }
}
