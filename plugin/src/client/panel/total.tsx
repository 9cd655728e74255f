import type { Say } from '../../language'
import type { Audit, Report } from '../../report'
import { figure } from '../format'
import { useSay } from '../locale'
import type { Part } from './parts'

/** `about`: everything is counted, but some of it roughly. `least`: something is missing. */
export function boundOf({ total, unknown }: Report): 'exact' | 'about' | 'least' {
  if (total.exact) return 'exact'
  return unknown.every(({ rough }) => rough) ? 'about' : 'least'
}

/** An inexact total is never green. */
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

function sourceOf({ subagent, total }: Audit, started: boolean, say: Say): string {
  if (subagent) return say('This subagent’s latest request', '此子代理的最近一次请求')
  if (!started) return say('Predicted for the first request', '首次请求的预测值')
  return total.billedPromptTokens
    ? say('Latest request', '最近一次请求')
    : say('Next request', '下一次请求')
}

interface Props {
  report: Audit
  parts: Part[]
  started: boolean
}

export function Total({ report, parts, started }: Props) {
  const say = useSay()
  const { tokens, stockTokens } = report.total
  const bound = { exact: '', about: say('about', '约'), least: say('at least', '至少') }[
    boundOf(report)
  ]
  const stock = figure(Math.min(tokens, stockTokens))
  const added = figure(Math.max(0, tokens - stockTokens))
  return (
    <section className="cdr-total" data-tone={toneOf(report)}>
      <p className="cdr-reading" role="status">
        {bound && <span>{bound}</span>}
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
        <span>{say(`${stock} stock, ${added} added`, `宿主自带 ${stock}，另外添加 ${added}`)}</span>
        <span>{sourceOf(report, started, say)}</span>
      </p>
    </section>
  )
}
