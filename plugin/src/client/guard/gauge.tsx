// The panel's sections on the window: what is in use, the limits, and what fills the conversation.
import { figure } from '../format'
import { useSay } from '../locale'
import { Contents } from './contents'
import { Scale } from './scale'
import { type SessionProps, useSessionAdvice } from './session'

/** `resident` is the audit's total. The guard's is the same, but it has none before a reply. */
export function GuardGauge({ resident, ...session }: SessionProps & { resident: number }) {
  const say = useSay()
  const { advice } = useSessionAdvice(session, { conversation: '1' })
  if (!advice) return null
  const { contextWindow: window, usedTokens: used, unsentTokens: unsent } = advice
  const conversation = used && Math.max(0, used - resident - (unsent ?? 0))
  return (
    <>
      <section className="cdr-section cdr-gauge">
        <h3>
          {say('Context window', '上下文窗口')} {window && <span>{figure(window)}</span>}
        </h3>
        {window && (
          <Scale
            advice={advice}
            window={window}
            parts={[
              ['resident', say('Resident', '常驻内容'), resident],
              ['conversation', say('Conversation', '对话'), conversation],
              ['unsent', say('Since the last request', '上次请求后新增'), unsent || null],
            ]}
            points={[['trigger', say('Advice begins', '开始提醒'), advice.adviceTokens]]}
          />
        )}
        <p className="cdr-note" data-warning={advice.compact}>
          {advice.explanation}
        </p>
      </section>
      {advice.conversation && <Contents conversation={advice.conversation} />}
    </>
  )
}
