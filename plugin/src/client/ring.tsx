// The button in the composer: the resident tokens, and the way into the panel.
import { useCallback, useState } from 'react'
import type { Report } from '../report'
import type { ComposerProps } from './dsh'
import { figure, shortFigure } from './format'
import { useSay } from './locale'
import { Panel } from './panel/panel'
import { toneOf, verdictOf } from './panel/total'
import { Popover } from './popover'
import { useRoute } from './route'

/** The ring closes where the engine's red begins. */
const FULL_RING_TOKENS = 30_000

export function Ring(composer: ComposerProps) {
  const say = useSay()
  const audit = useRoute<Report>('audit', { sessionId: composer.sessionId }, useRevision(composer))
  const [anchor, setAnchor] = useState<HTMLElement>()
  const close = useCallback(() => setAnchor(undefined), [])

  const report = audit.failure ? undefined : audit.value
  const tokens = report?.total.tokens ?? 0
  const sign = report?.total.exact ? '' : '≥'
  const reading = report
    ? say(
        `${sign}${figure(tokens)} tokens in every request, ${verdictOf(report, say)}`,
        `每次请求 ${sign}${figure(tokens)} token，${verdictOf(report, say)}`,
      )
    : audit.failure
      ? say('unavailable', '暂不可用')
      : say('counting', '正在统计')

  return (
    <>
      <button
        type="button"
        className="cdr-ring"
        data-tone={report ? toneOf(report) : 'none'}
        aria-label={`Context Doctor: ${reading}`}
        title={`Context Doctor: ${reading}`}
        aria-haspopup="dialog"
        aria-expanded={!!anchor}
        onClick={({ currentTarget }) => {
          setAnchor(anchor ? undefined : currentTarget)
          if (!anchor) audit.refresh() // A file may have changed with no word to the host.
        }}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6.5" />
          {report && (
            <circle
              className="cdr-arc"
              cx="8"
              cy="8"
              r="6.5"
              pathLength={1}
              strokeDasharray={`${Math.min(1, tokens / FULL_RING_TOKENS)} 1`}
            />
          )}
          {audit.failure && <path d="M8 5v3.4M8 11v.01" />}
        </svg>
        {report && <span>{sign + shortFigure(tokens)}</span>}
      </button>
      {anchor && (
        <Popover anchor={anchor} label="Context Doctor" onClose={close}>
          <Panel audit={audit} composer={composer} anchor={anchor} onClose={close} />
        </Popover>
      )}
    </>
  )
}

/** Changes when the request may have: after a turn or a compaction, or with the preset or model. */
function useRevision({ useSession, useProjection }: ComposerProps): string {
  const running = useSession((session) => session.running)
  const pressure = useProjection('contextPressure')
  const choices = [useProjection('agentPreset'), useProjection('modelSelection')]
  return JSON.stringify([running || pressure?.projectedTokens, choices])
}
