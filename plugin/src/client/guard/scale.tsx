// The context window as one bar: what is in use, and the limits that lie before its end.
import type { Advice } from '../../advice'
import { figure } from '../format'
import { useSay } from '../locale'
import { percent } from './session'

/** A part of the bar, or a point on it. One that does not apply has no tokens. */
export type Reading = [kind: string, label: string, tokens: number | null]

interface Props {
  advice: Advice
  window: number
  parts?: Reading[]
  points?: Reading[]
}

export function Scale({ advice, window, parts = [], points = [] }: Props) {
  const say = useSay()
  const limits: Reading[] = [
    ['auto', say('DSH compacts by itself', 'DSH 自行压缩'), advice.autoCompactTokens],
    ['wall', say('Requests are rejected', '请求被拒绝'), advice.wallTokens],
    ['summary', say('/compact no longer fits', '/compact 无法完成'), advice.summaryWallTokens],
  ]
  const placed = (readings: Reading[]) =>
    readings.flatMap(([kind, label, tokens]) =>
      tokens === null ? [] : [{ kind, label, tokens, at: percent(tokens / window) }],
    )
  const fills = placed(parts)
  const marks = placed([...points, ...limits]).sort((a, b) => a.tokens - b.tokens)
  return (
    <div className="cdr-scale">
      <div className="cdr-track" aria-hidden="true">
        <span>
          {fills.map(({ kind, at }) => (
            <i key={kind} data-kind={kind} style={{ width: at }} />
          ))}
        </span>
        {marks.map(({ kind, at }) => (
          <b key={kind} data-kind={kind} style={{ left: at }} />
        ))}
      </div>
      <table>
        <tbody>
          {[...fills, ...marks].map(({ kind, label, tokens }) => (
            <tr key={kind} data-kind={kind}>
              <th scope="row">{label}</th>
              <td>{figure(tokens)}</td>
              <td>{((tokens / window) * 100).toFixed(1)}%</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
