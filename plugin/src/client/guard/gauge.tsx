// The panel's section on the window: resident, conversation and the limits.
import { counted, figure } from '../format'
import { useSay } from '../locale'
import { Scale } from './scale'
import { type SessionProps, useSessionAdvice } from './session'

/** `resident` is the audit's total, so that the panel gives one figure for it. */
export function GuardGauge({ resident, ...session }: SessionProps & { resident: number }) {
  const say = useSay()
  const advice = useSessionAdvice(session)
  if (!advice) return null
  const { contextWindow: window, usedTokens: used, turnsLeft } = advice
  const turns = turnsLeft ? counted(say, turnsLeft, 'turn', '轮') : undefined
  const outlook = turns && say(`About ${turns} left.`, `大约还剩 ${turns}。`)
  const note = advice.compact || !advice.known ? advice.explanation : outlook
  return (
    <section className="cdr-section cdr-gauge">
      <h3>
        {say('Context window', '上下文窗口')} {window && <span>{figure(window)}</span>}
      </h3>
      {window && (
        <Scale
          advice={advice}
          window={window}
          stretches={[
            ['resident', say('Resident', '常驻内容'), resident],
            ['conversation', say('Conversation', '对话'), used && Math.max(0, used - resident)],
          ]}
        />
      )}
      {note && (
        <p className="cdr-note" data-warning={advice.compact}>
          {note}
        </p>
      )}
    </section>
  )
}
