import type { Say } from '../../language'
import type { Report } from '../../report'
import { figure } from '../format'
import { useSay } from '../locale'
import type { Part } from './parts'

/** A total that is not exact is never green. */
export function toneOf({ total }: Report): Report['total']['severity'] | 'none' {
  return total.severity === 'green' && !total.exact ? 'none' : total.severity
}

export function verdictOf(report: Report, say: Say): string {
  return {
    none: say('not exact', '非精确值'),
    green: say('light', '轻量'),
    yellow: say('heavy', '偏重'),
    red: say('very heavy', '过重'),
  }[toneOf(report)]
}

export function Total({ report, parts }: { report: Report; parts: Part[] }) {
  const say = useSay()
  const { tokens, stockTokens, exact, billedPromptTokens } = report.total
  const stock = figure(Math.min(tokens, stockTokens))
  const added = figure(Math.max(0, tokens - stockTokens))
  return (
    <section className="cdr-total" data-tone={toneOf(report)}>
      <p className="cdr-reading" role="status">
        {!exact && <span>{say('at least', '至少')}</span>}
        <strong>{figure(tokens)}</strong>
        <span>{say('tokens in every request', 'token / 每次请求')}</span>
        <span className="cdr-verdict">{verdictOf(report, say)}</span>
      </p>
      <div className="cdr-bar" aria-hidden="true">
        {parts.map(
          ({ id, tokens }) => tokens > 0 && <i key={id} data-part={id} style={{ flex: tokens }} />,
        )}
      </div>
      <p className="cdr-caption">
        <span>{say(`${stock} from DSH, ${added} added`, `DSH 自带 ${stock}，另加 ${added}`)}</span>
        <span>
          {billedPromptTokens ? say('Latest request', '最近一次请求') : say('Predicted', '预测值')}
        </span>
      </p>
    </section>
  )
}
