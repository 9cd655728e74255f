// The button in the composer: the resident tokens, and the way into the panel.
import { useCallback, useEffect, useRef, useState } from 'react'
import type { Audit } from '../report'
import { useCommand } from './command'
import type { ComposerProps } from './dsh'
import { figure, shortFigure } from './format'
import { useSay } from './locale'
import { Panel } from './panel/panel'
import { boundOf, toneOf, verdictOf } from './panel/total'
import { Popover } from './popover'
import { useRoute } from './route'

/** The ring is full at the total where the engine's verdict turns red. */
const FULL_RING_TOKENS = 30_000

export function Ring(composer: ComposerProps) {
  const say = useSay()
  const audit = useRoute<Audit>('audit', { sessionId: composer.sessionId }, useRevision(composer))
  const button = useRef<HTMLButtonElement>(null)
  const [opened, setOpened] = useState<{ anchor: HTMLElement; notice?: string }>()
  const close = useCallback(() => setOpened(undefined), [])

  function open(notice?: string): void {
    if (button.current) setOpened({ anchor: button.current, notice })
    audit.refresh() // The host is not told when a file changes.
  }
  // The host shows no command's result before the first message.
  const blank = composer.useSession((session) => session.blank)
  useCommand(composer.sessionId, (error) => blank && open(error))
  useWindowFocus(() => blank && audit.refresh())

  const report = audit.failure ? undefined : audit.value
  const tokens = report?.total.tokens ?? 0
  const sign = report ? { exact: '', about: '≈', least: '≥' }[boundOf(report)] : ''
  const visible = report ? sign + shortFigure(tokens) : ''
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
        ref={button}
        type="button"
        className="cdr-ring"
        data-tone={report ? toneOf(report) : 'none'}
        // The name includes the visible text, so that voice control can find the button.
        aria-label={`Context Doctor: ${reading}${visible && `, ${visible}`}`}
        title={`Context Doctor: ${reading}`}
        aria-haspopup="dialog"
        aria-expanded={!!opened}
        onClick={() => (opened ? close() : open())}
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
        {visible && <span>{visible}</span>}
      </button>
      {opened && (
        <Popover anchor={opened.anchor} label="Context Doctor" onClose={close}>
          <Panel audit={audit} composer={composer} {...opened} onClose={close} />
        </Popover>
      )}
    </>
  )
}

/** The user comes back from another window, where they may have edited a file. */
function useWindowFocus(listener: () => void): void {
  useEffect(() => {
    addEventListener('focus', listener)
    return () => removeEventListener('focus', listener)
  })
}

/** Changes when the request may have: after a turn or a compaction, or with the preset or model. */
function useRevision({ useSession, useProjection }: ComposerProps): string {
  const running = useSession((session) => session.running)
  const pressure = useProjection('contextPressure')
  const choices = [useProjection('agentPreset'), useProjection('modelSelection')]
  return JSON.stringify([running || pressure?.projectedTokens, choices])
}
