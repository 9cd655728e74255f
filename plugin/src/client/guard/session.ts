// The engine's advice for the conversation on screen.
import { useEffect, useRef } from 'react'
import type { Advice } from '../../advice'
import type { ComposerProps } from '../dsh'
import { type Answer, useRoute } from '../route'
import { useSetting } from '../settings'

export type SessionProps = Pick<ComposerProps, 'sessionId' | 'useProjection' | 'useSession'>

/** The host gives a settings card no session, so the card asks about the one last on screen. */
export const lastSeen = { sessionId: '' }

/** Asked again after each step and compaction, and when the model, preset or threshold changes. */
export function useSessionAdvice({ sessionId, useProjection, useSession }: SessionProps) {
  const revision = JSON.stringify([
    useSession((session) => session.running),
    useProjection('contextPressure'),
    useProjection('modelSelection'),
    useProjection('agentPreset'),
    useSetting('thresholdRatio').value,
  ])
  useEffect(() => {
    lastSeen.sessionId = sessionId
  }, [sessionId])
  return useAdvice(sessionId, revision)
}

/** Undefined while the engine is down: old advice would outlast the compaction that it asked for. */
export function useAdvice(sessionId: string, revision = ''): Advice | undefined {
  const answer = useRoute<Advice>('guard', { sessionId }, revision)
  useSecondTry(answer, revision)
  return answer.failure ? undefined : answer.value
}

/** An engine that died starts anew on the next call, and an idle turn would not make one. */
function useSecondTry({ failure, refresh }: Answer<Advice>, revision: string): void {
  const tried = useRef<string>()
  useEffect(() => {
    if (failure?.kind !== 'crashed' || tried.current === revision) return
    tried.current = revision
    refresh()
  })
}

export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`
