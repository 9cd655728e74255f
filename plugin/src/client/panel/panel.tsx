import type { Audit, OnDemandOffer, Usage } from '../../report'
import { Boundary } from '../boundary'
import { useAppend } from '../draft'
import type { ComposerProps } from '../dsh'
import { GuardGauge } from '../guard/gauge'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { hasCard, OnDemandCard } from '../on-demand/card'
import { OnDemandProvider } from '../on-demand/state'
import { type Answer, useRoute } from '../route'
import { Breakdown, Heaviest } from './breakdown'
import { Advice } from './cards'
import { Omissions } from './omissions'
import { partsOf } from './parts'
import { SessionContext } from './session'
import { Loading, Notices, Trouble, useIsSlow } from './states'
import { Total } from './total'

interface Props {
  audit: Answer<Audit>
  composer: ComposerProps
  anchor: HTMLElement
  /** Shown above the report. */
  notice?: string
  onClose(): void
}

const EDITOR = '[data-composer-input]'

export function Panel({ audit, composer, anchor, notice, onClose }: Props) {
  const say = useSay()
  const usage = useRoute<Usage>('usage', { sessionId: composer.sessionId }, audit.value)
  const append = useAppend(composer)
  const slow = useIsSlow(audit.loading)
  const waiting = say('Still waiting for the engine…', '仍在等待引擎响应…')

  function refresh(): void {
    audit.refresh()
    usage.refresh()
  }
  function close(): void {
    anchor.focus()
    onClose()
  }
  function askAgent(request: string): void {
    // First: the caret moves to the end of the draft only in a composer that has the focus.
    anchor.closest(`:has(${EDITOR})`)?.querySelector<HTMLElement>(EDITOR)?.focus()
    onClose()
    append(request)
  }

  return (
    <>
      <header className="cdr-header">
        <h2>Context Doctor</h2>
        <button
          type="button"
          className="cdr-icon-button"
          aria-label={say('Refresh', '刷新')}
          title={say('Refresh', '刷新')}
          aria-busy={audit.loading}
          onClick={refresh}
        >
          <Icon name="refresh" />
        </button>
        <button
          type="button"
          className="cdr-icon-button"
          aria-label={say('Close', '关闭')}
          onClick={close}
        >
          <Icon name="close" />
        </button>
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <section className="cdr-body" data-scroller tabIndex={0} aria-label={say('Report', '报告')}>
        <Notices texts={[notice, slow && waiting, ...(audit.value?.configProblems ?? [])]} />
        {audit.failure ? (
          <Trouble failure={audit.failure} onRetry={refresh} />
        ) : audit.value ? (
          <Boundary
            fallback={<Trouble failure={{ kind: 'internal', error: '' }} onRetry={refresh} />}
          >
            <OnDemandProvider report={audit.value} onSaved={audit.refresh}>
              <Report report={audit.value} {...{ usage, composer, askAgent }} />
            </OnDemandProvider>
          </Boundary>
        ) : (
          <Loading />
        )}
      </section>
    </>
  )
}

interface ReportProps {
  report: Audit
  usage: Answer<Usage>
  composer: ComposerProps
  askAgent(request: string): void
}

function Report({ report, usage, composer, askAgent }: ReportProps) {
  const say = useSay()
  const started = !composer.useSession((session) => session.blank)
  const { root } = report.injected.instructions
  // Usage that was computed for an earlier audit would contradict this one's figures.
  const current = !usage.failure && usage.value?.tokens === report.total.tokens
  const used = current ? usage.value : undefined
  const parts = partsOf(report, used?.items ?? [], say)
  const informed = useRoute<OnDemandOffer>('on-demand', { sessionId: composer.sessionId }, report)
  const onDemand = hasCard(report.onDemand) && (
    <OnDemandCard offer={report.onDemand} informed={informed} />
  )
  const pending = usage.failure
    ? say(
        'The session logs could not be read, so uses are not shown.',
        '无法读取会话日志，暂不显示使用次数。',
      )
    : say('Reading the session logs for uses…', '正在从会话日志统计使用次数…')
  return (
    <SessionContext.Provider value={{ root, started, askAgent }}>
      <div className="cdr-columns">
        <div>
          <Total report={report} parts={parts} started={started} />
          <Breakdown parts={parts} />
          <Heaviest parts={parts} />
          <p className="cdr-note cdr-usage">{used?.summary ?? pending}</p>
        </div>
        <div className="cdr-actions">
          <Advice report={report} cards={used?.cards ?? report.cards} onDemand={onDemand} />
          <Omissions report={report} />
        </div>
        <div>
          <GuardGauge {...composer} resident={report.total.tokens} />
        </div>
      </div>
    </SessionContext.Provider>
  )
}
