// What fills the conversation: its parts, the heaviest results, and the growth by turn.
import type { Conversation, PartKind, Results } from '../../advice'
import { figure, shortPath } from '../format'
import { useSay } from '../locale'
import { List, Name, Row } from '../panel/lists'
import { usePanelSession } from '../panel/session'

const CHARTED_TURNS = 24
const ABSOLUTE = /^([a-z]:)?[\\/]/i

export function Contents({ conversation }: { conversation: Conversation }) {
  const say = useSay()
  const { groups, heaviest, repeatedReads, growth } = conversation
  const total = groups.reduce((sum, { tokens }) => sum + tokens, 0)
  const names: Record<PartKind, string> = {
    user: say('Your messages', '你的消息'),
    reply: say('Replies', '回复'),
    reasoning: say('Reasoning', '推理'),
    'tool-call': say('Tool calls', '工具调用'),
    'tool-result': say('Tool results', '工具结果'),
    skill: say('Loaded skills', '已加载的技能'),
    summary: say('Summaries', '摘要'),
    note: say('The host’s notes', '宿主的提示'),
    remainder: say('Billed, not in the log', '已计费，但日志中没有'),
  }
  if (!total) return null
  return (
    <section className="cdr-section cdr-contents">
      <h3>
        {say('What fills the conversation', '对话的构成')} <span>{figure(total)}</span>
      </h3>
      <table>
        <tbody>
          {groups.map(({ kind, tokens }) => (
            <tr key={kind}>
              <th scope="row">{names[kind]}</th>
              <td>
                <i style={{ width: `${(tokens / total) * 100}%` }} />
              </td>
              <td className="cdr-figure">{figure(tokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ResultList name={say('Heaviest results', '最大的工具结果')} results={heaviest} startsOpen />
      <ResultList name={say('Read more than once', '重复读取的文件')} results={repeatedReads} />
      {growth.length > 1 && <Growth turns={growth.slice(-CHARTED_TURNS)} />}
    </section>
  )
}

function ResultList(props: { name: string; results: Results[]; startsOpen?: boolean }) {
  const { root } = usePanelSession()
  if (!props.results.length) return null
  return (
    <Row label={<span className="cdr-name">{props.name}</span>} startsOpen={props.startsOpen}>
      <List className="cdr-items" entries={props.results} first={4}>
        {({ tool, target, count, tokens }) => (
          <div className="cdr-row">
            <span className="cdr-name" title={target || undefined}>
              <Name text={ABSOLUTE.test(target) ? shortPath(target, root) : target || tool} />{' '}
              {target && <span className="cdr-tag">{tool}</span>}
            </span>
            {count > 1 && <span className="cdr-tag">{figure(count)}×</span>}
            <span className="cdr-figure">{figure(tokens)}</span>
          </div>
        )}
      </List>
    </Row>
  )
}

function Growth({ turns }: { turns: number[] }) {
  const say = useSay()
  const most = Math.max(...turns)
  const sizes = turns.map(figure)
  const spoken = say(
    `Tokens added by the last ${turns.length} turns, oldest first: ${sizes.join('; ')}`,
    `最近 ${turns.length} 轮各自新增的 token，从早到晚：${sizes.join('；')}`,
  )
  return (
    <figure className="cdr-growth">
      <figcaption>{say('Growth by turn', '每轮增量')}</figcaption>
      <div role="img" aria-label={spoken}>
        {turns.map((tokens, turn) => (
          <i
            // biome-ignore lint/suspicious/noArrayIndexKey: a bar has no state.
            key={turn}
            title={sizes[turn]}
            style={{ height: `${(tokens / (most || 1)) * 100}%` }}
          />
        ))}
      </div>
      <p className="cdr-caption">
        <span>{say(`Largest: ${figure(most)}`, `最多：${figure(most)}`)}</span>
        <span>{say(`Latest: ${sizes.at(-1)}`, `最近一轮：${sizes.at(-1)}`)}</span>
      </p>
    </figure>
  )
}
