// "Compact now": hidden until the threshold or the engine's advice asks for it.
import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import { type MouseEvent, useEffect } from 'react'
import { DEFAULT_THRESHOLD } from '../../advice'
import type { Commands, ComposerProps } from '../dsh'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { useSetting } from '../settings'
import { useCompaction } from './compaction'
import { percent, type SessionProps, useSessionAdvice } from './session'

export interface CompactGuardButtonProps extends SessionProps {
  /** The host's `remote.commands`. */
  commands: Commands
}

export function CompactGuardButton({ commands, ...session }: CompactGuardButtonProps) {
  const say = useSay()
  const running = session.useSession((state) => state.running)
  const share = useRing(session.useProjection)
  const advice = useSessionAdvice(session)
  const setting = useSetting('thresholdRatio')
  const { busy, failure, setFailure, compact } = useCompaction(commands, session.sessionId, say)
  useEffect(() => {
    if (running) setFailure(undefined) // A new turn makes it old news.
  }, [running, setFailure])

  const threshold = setting.value ?? advice?.thresholdRatio ?? DEFAULT_THRESHOLD
  // The ring rounds, and the button must be there when it reads the threshold.
  const reached =
    !setting.loading && share !== undefined && Math.max(share.exact, share.shown) >= threshold
  if (!reached && !advice?.compact && !busy) return null

  const futile = advice?.compactionHelps === false
  const plainReason = say(
    `The context has reached your reminder threshold of ${percent(threshold)}.`,
    `上下文已达到你设置的提醒阈值 ${percent(threshold)}。`,
  )
  const reason = advice?.compact
    ? advice.explanation
    : plainReason + (advice?.known ? say(' ', '') + advice.explanation : '')
  const { state, label, tip } = busy
    ? {
        state: 'busy',
        label: say('Compacting…', '正在压缩…'),
        tip: say('DSH is summarising the conversation.', 'DSH 正在总结对话。'),
      }
    : failure
      ? { state: 'failed', label: say('Not compacted', '压缩未完成'), tip: failure }
      : { state: running ? 'waiting' : 'ready', label: say('Compact now', '立即压缩'), tip: reason }
  const reading = share && !busy && !failure ? percent(share.shown) : '' // It would read as progress.
  const wait = running ? say(' Available when this turn ends.', '本轮结束后可用。') : ''

  function click(event: MouseEvent): void {
    // A quick compaction can end between the two clicks of a double click.
    if (!running && event.detail < 2) void compact()
  }

  return (
    <>
      <Tooltip label={tip + wait} side="top" delayMs={200} maxWidth={300}>
        <button
          type="button"
          className="cdr-compact"
          data-state={state}
          aria-label={`${label} ${reading}`.trim()}
          aria-disabled={busy || running} // Not `disabled`, which would silence the tooltip.
          aria-describedby="cdr-compact-reason"
          onClick={click}
        >
          <Icon name={busy ? 'busy' : failure || futile ? 'warning' : 'compact'} />
          <span className="cdr-compact-label">{label}</span>
          {reading && <span className="cdr-compact-share">{reading}</span>}
        </button>
      </Tooltip>
      <span id="cdr-compact-reason" className="cdr-compact-reason" role="status">
        {tip + wait}
      </span>
    </>
  )
}

/** How full the host's own ring is, and the whole percent that it shows. */
function useRing(useProjection: ComposerProps['useProjection']) {
  const pressure = useProjection('contextPressure')
  const used = pressure?.projectedTokens ?? pressure?.pressureTokens
  if (used === undefined || !pressure?.contextWindow) return undefined
  const exact = used / pressure.contextWindow
  return { exact, shown: Math.min(100, Math.round(exact * 100)) / 100 }
}
