// "Load rarely used tools on demand": the exact saving, what moves, and one click each way.
import type { Say } from '../../language'
import type { OnDemandOffer } from '../../report'
import { counted, figure } from '../format'
import { useSay } from '../locale'
import { Name, Row } from '../panel/lists'
import { Setting } from '../panel/setting'
import type { Answer } from '../route'
import { useOnDemand } from './state'
import { notInCodeMode, notSaved } from './switch'

export const hasCard = ({ applies, patterns, plan }: OnDemandOffer) =>
  Boolean(plan) || patterns.length > 0 || !applies

/** `offer` is the audit's, which knows no history. `informed` also keeps the tools in regular use. */
export function OnDemandCard(props: { offer: OnDemandOffer; informed: Answer<OnDemandOffer> }) {
  const say = useSay()
  const state = useOnDemand()
  const { informed } = props
  const isCurrent = (offer?: OnDemandOffer) => String(offer?.patterns) === String(state?.patterns)
  const offer = informed.value && isCurrent(informed.value) ? informed.value : props.offer
  if (!state || !hasCard(offer)) return null
  const { applies, plan, savedTokens, movedTools, cacheMiss } = offer
  // Until the history has answered, a click could move a tool that is in regular use.
  const busy = state.saving || informed.loading || !isCurrent(offer)
  const label = (
    <>
      <span className="cdr-name">
        {say('Load rarely used tools on demand', '按需加载不常用的工具')}
      </span>
      {plan && <span className="cdr-figure cdr-saving">−{figure(plan.savesTokens)}</span>}
      {!plan && applies && <span className="cdr-tag">{say('On', '已开启')}</span>}
    </>
  )
  const actions = [
    plan && {
      text: say('Load on demand', '改为按需加载'),
      act: () => state.change(plan.patterns),
    },
    state.previous
      ? { text: say('Undo', '撤销'), act: state.undo }
      : offer.patterns.length > 0 && {
          text: say('Send all tools', '发送全部工具'),
          act: state.undo,
        },
  ].filter((action) => !!action)
  return (
    <article className="cdr-card cdr-on-demand" data-rule="on-demand" aria-busy={busy}>
      <Row label={label} startsOpen={applies}>
        {applies ? (
          <>
            <p aria-live="polite">{movedTools > 0 && inEffect(movedTools, savedTokens, say)}</p>
            {plan && <Proposal plan={plan} more={movedTools > 0} />}
            <p>{costOfFirstUse(cacheMiss, say)}</p>
            {state.refused && (
              <p role="alert" className="cdr-warning">
                {notSaved(say)}
              </p>
            )}
            {plan && (state.refused || !state.writable) && <Setting off={plan.switch} />}
            {state.writable && (
              <footer>
                <p>{say('For new sessions, in every project.', '对所有项目的新会话生效。')}</p>
                {actions.map(({ text, act }, position) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: the focus stays as Undo takes over.
                  <Action key={position} text={text} busy={busy} act={act} />
                ))}
              </footer>
            )}
          </>
        ) : (
          <p>
            {notInCodeMode(say)}{' '}
            {say(
              'There the tools are declared in the system prompt.',
              '该模式下工具声明在系统提示词中。',
            )}
          </p>
        )}
      </Row>
    </article>
  )
}

/** Never `disabled`, which would drop the keyboard's focus. */
function Action({ text, busy, act }: { text: string; busy: boolean; act(): void }) {
  return (
    <button type="button" className="cdr-button" aria-disabled={busy} onClick={() => busy || act()}>
      {text}
    </button>
  )
}

function Proposal({ plan, more }: { plan: NonNullable<OnDemandOffer['plan']>; more: boolean }) {
  const say = useSay()
  const list = (names: string[]) => names.join(say(', ', '、'))
  const tools = counted(say, plan.tools, more ? 'more tool' : 'tool', '个工具')
  const moves = plan.moves.map(({ name, tools }) =>
    tools ? `${name} (${counted(say, tools, 'tool', '个工具')})` : name,
  )
  return (
    <>
      <p>
        {say(
          `Leaves ${tools} out of every request until the model needs one. It can still call them all.`,
          `请求中${more ? '再少带' : '不再携带'} ${tools}，模型需要时才加载；它们仍然都可以调用。`,
        )}
      </p>
      <Row
        label={
          <span className="cdr-name">
            {say('What moves and what stays', '哪些改为按需，哪些保留')}
          </span>
        }
      >
        <dl>
          <dt>{say('On demand', '按需加载')}</dt>
          <dd>
            <Name text={list(moves)} />
          </dd>
          <dt>{say('Always sent: everyday tools', '始终发送：日常工具')}</dt>
          <dd>{list(plan.everyday)}</dd>
          {plan.regular.length > 0 && (
            <>
              <dt>{say('Always sent: in regular use here', '始终发送：本项目常用')}</dt>
              <dd>{list(plan.regular)}</dd>
            </>
          )}
        </dl>
      </Row>
    </>
  )
}

function inEffect(tools: number, saved: number, say: Say): string {
  const moved = say(
    `${counted(say, tools, 'tool', '')} ${tools === 1 ? 'loads' : 'load'} on demand`,
    `${figure(tools)} 个工具按需加载`,
  )
  if (saved > 0) {
    return say(
      `${moved}, which saves ${figure(saved)} tokens in each request of a new session.`,
      `${moved}，新会话的每次请求可省 ${figure(saved)} token。`,
    )
  }
  return say(
    `${moved}. That is too few: their index costs ${figure(-saved)} tokens more than they do.`,
    `${moved}。数量太少：索引比这些工具本身还多 ${figure(-saved)} token。`,
  )
}

function costOfFirstUse(cacheMiss: boolean, say: Say): string {
  if (cacheMiss) {
    return say(
      'The first use of such a tool costs one more step and, with this DSH version or model, one cache miss.',
      '首次使用这类工具要多走一步；在当前 DSH 版本或模型下，还会有一次缓存未命中。',
    )
  }
  return say(
    'The first use of such a tool costs one more step. The cache is kept.',
    '首次使用这类工具要多走一步，缓存不受影响。',
  )
}
