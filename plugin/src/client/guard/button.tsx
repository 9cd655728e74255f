// "Compact now": hidden until the guard advises it.
import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import { type MouseEvent, useId, useLayoutEffect, useRef } from 'react'
import type { Say } from '../../language'
import type { Commands } from '../dsh'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { useCompaction } from './compaction'
import type { SessionProps } from './session'
import { useVerdict, type Verdict } from './verdict'

export interface CompactGuardButtonProps extends SessionProps {
  /** The host's `remote.commands`. */
  commands: Commands
}

/** `blocked`: compacting would not help, and the tooltip names what would. */
type State = 'ready' | 'waiting' | 'busy' | 'failed' | 'blocked'

interface Look {
  state: State
  label: string
  /** For a narrow composer. */
  short: string
  tip: string
}

const ICONS = { busy: 'busy', failed: 'warning', blocked: 'warning' } as const

export function CompactGuardButton({ commands, ...session }: CompactGuardButtonProps) {
  const say = useSay()
  const running = session.useSession((state) => state.running)
  const compaction = useCompaction(commands, session)
  const { verdict, reading } = useVerdict(session, compaction.done)
  if (!verdict?.compact && !compaction.pending) return null

  const look = lookOf(verdict, { ...compaction, running }, say)
  // Beside "Compacting…" a percentage would read as progress.
  const shown = look.state === 'busy' || look.state === 'failed' ? '' : reading
  return <Pill {...look} reading={shown} onCompact={compaction.compact} />
}

function lookOf(
  verdict: Verdict | undefined,
  { busy, failure, running }: { busy: boolean; failure?: string; running: boolean },
  say: Say,
): Look {
  if (busy || !verdict) {
    const label = say('Compacting…', '正在压缩…')
    const tip = say('DSH is summarising the conversation.', 'DSH 正在总结对话。')
    return { state: 'busy', label, short: say('Compacting', '正在压缩'), tip }
  }
  const sentences = (...parts: string[]) => parts.join(say(' ', ''))
  if (!verdict.compactionHelps) {
    const label = verdict.nearLimit
      ? say('Low on room', '空间不足')
      : say('Over threshold', '超过比例')
    return { state: 'blocked', label, short: label, tip: verdict.explanation }
  }
  if (failure) {
    const label = say('Not compacted', '压缩未完成')
    const tip = sentences(failure, verdict.explanation)
    return { state: 'failed', label, short: label, tip }
  }
  const action = running
    ? say('Available when this turn ends.', '本轮结束后可用。')
    : say('Click to summarise the conversation with /compact.', '点击运行 /compact，总结对话。')
  return {
    state: running ? 'waiting' : 'ready',
    label: say('Compact now', '立即压缩'),
    short: say('Compact', '压缩'),
    tip: sentences(verdict.explanation, action),
  }
}

function Pill(props: Look & { reading: string; onCompact(): void }) {
  const { state, label, short, tip, reading, onCompact } = props
  const id = useId()
  const button = useFocusHandover()
  const enabled = state === 'ready' || state === 'failed'

  function click(event: MouseEvent): void {
    // A quick compaction can end between the two clicks of a double click.
    if (enabled && event.detail < 2) onCompact()
  }

  return (
    <>
      <Tooltip label={tip} side="top" delayMs={200} maxWidth={320} openOnClick={!enabled}>
        <button
          ref={button}
          type="button"
          className="cdr-compact"
          data-state={state}
          aria-disabled={!enabled} // `disabled` would drop the focus and hide the tooltip.
          aria-describedby={id}
          onClick={click}
        >
          {state in ICONS && <Icon name={ICONS[state as keyof typeof ICONS]} />}
          <span className="cdr-compact-long">{`${label} ${reading}`.trim()}</span>
          <span className="cdr-compact-short">{short}</span>
        </button>
      </Tooltip>
      <span id={id} className="cdr-compact-reason" role="status">
        {tip}
      </span>
    </>
  )
}

/** When the button goes while it has the keyboard's focus, the composer gets it. */
function useFocusHandover() {
  const ref = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => {
    const button = ref.current
    return () => {
      if (!button?.matches(':focus-visible')) return // After a tap it would open the keyboard.
      document.querySelector<HTMLElement>('[data-composer-input]')?.focus()
    }
  }, [])
  return ref
}
