// The engine's advice for the conversation on screen.
import { useEffect, useRef } from 'react'
import { type Advice, COMPACTION_STATE } from '../../advice'
import type { ComposerProps } from '../dsh'
import { type Answer, useRoute } from '../route'
import { useThreshold } from './threshold'

export type SessionProps = Pick<ComposerProps, 'sessionId' | 'useProjection' | 'useSession'>

/** The host gives a settings card no session, so the card asks about the one last on screen. */
export const lastSeen = { sessionId: '' }

/** Changes with the model, the preset and the threshold. */
export function useSettingsRevision({ useProjection }: SessionProps): string {
  const choices = [useProjection('modelSelection'), useProjection('agentPreset')]
  return JSON.stringify([choices, useThreshold().ratio])
}

/** Fetched again after each step and compaction, and when a setting changes. */
export function useSessionAdvice(session: SessionProps, query: Record<string, string> = {}) {
  const { sessionId, useProjection, useSession } = session
  const revision = JSON.stringify([
    useSession(({ running }) => running),
    useProjection('contextPressure'),
    useProjection(COMPACTION_STATE),
    useSettingsRevision(session),
  ])
  useEffect(() => {
    lastSeen.sessionId = sessionId
  }, [sessionId])
  return useAdvice(sessionId, revision, query)
}

/** No advice while the engine is down: the last one may be from before a compaction. */
export function useAdvice(sessionId: string, revision = '', query: Record<string, string> = {}) {
  const answer = useRoute<Advice>('guard', { sessionId, ...query }, revision)
  useSecondTry(answer, revision)
  return { advice: answer.failure ? undefined : answer.value, failed: Boolean(answer.failure) }
}

/** A crashed engine restarts on the next call, which an idle session would never make. */
function useSecondTry({ failure, refresh }: Answer<Advice>, revision: string): void {
  const tried = useRef<string>()
  useEffect(() => {
    if (failure?.kind !== 'crashed' || tried.current === revision) return
    tried.current = revision
    refresh()
  })
}

export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`
