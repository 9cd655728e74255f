import type { History, Report } from '../../report'
import { Boundary } from '../boundary'
import type { ComposerProps } from '../dsh'
import { GuardGauge } from '../guard/gauge'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { type Answer, useRoute } from '../route'
import { Breakdown } from './breakdown'
import { Omissions } from './omissions'
import { partsOf } from './parts'
import { Loading, Trouble } from './states'
import { Suggestions } from './suggestions'
import { Total } from './total'

interface Props {
  audit: Answer<Report>
  composer: ComposerProps
  anchor: HTMLElement
  onClose(): void
}

const EDITOR = '[data-composer-input]'

export function Panel({ audit, composer, anchor, onClose }: Props) {
  const say = useSay()
  const history = useRoute<History>('history', { sessionId: composer.sessionId })
  const refresh = () => {
    audit.refresh()
    history.refresh()
  }
  const close = () => {
    anchor.focus()
    onClose()
  }
  const handOver = () => {
    anchor.closest(`:has(${EDITOR})`)?.querySelector<HTMLElement>(EDITOR)?.focus()
    onClose()
  }
  return (
    <>
      <header className="cdr-header">
        <h2>Context Doctor</h2>
        <button
          type="button"
          aria-label={say('Refresh', '刷新')}
          title={say('Refresh', '刷新')}
          aria-busy={audit.loading}
          onClick={refresh}
        >
          <Icon name="refresh" />
        </button>
        <button type="button" aria-label={say('Close', '关闭')} onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      <div className="cdr-body">
        {audit.failure ? (
          <Trouble failure={audit.failure} onRetry={refresh} />
        ) : audit.value ? (
          <Boundary
            fallback={<Trouble failure={{ kind: 'internal', error: '' }} onRetry={refresh} />}
          >
            <Findings report={audit.value} history={history} composer={composer} onAsk={handOver} />
          </Boundary>
        ) : (
          <Loading />
        )}
      </div>
    </>
  )
}

interface FindingsProps {
  report: Report
  history: Answer<History>
  composer: ComposerProps
  onAsk(): void
}

function Findings({ report, history, composer, onAsk }: FindingsProps) {
  const parts = partsOf(report, history.value, useSay())
  return (
    <>
      <Total report={report} parts={parts} />
      <Breakdown parts={parts} />
      <Unused history={history} />
      <Suggestions report={report} history={history.value} composer={composer} onAsk={onAsk} />
      <Omissions report={report} />
      <GuardGauge {...composer} resident={report.total.tokens} />
    </>
  )
}

function Unused({ history: { value, failure } }: { history: Answer<History> }) {
  const say = useSay()
  if (value?.requests === 0) return null
  const waiting = failure
    ? say(
        'The session logs could not be read, so uses are not shown.',
        '无法读取会话日志，暂不显示使用次数。',
      )
    : say('Reading the session logs for uses…', '正在从会话日志统计使用次数…')
  return <p className="cdr-note">{value?.headline ?? waiting}</p>
}
