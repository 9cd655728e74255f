import type { Say } from '../../language'
import type { History, Report } from '../../report'
import { useAppend } from '../draft'
import type { ComposerProps } from '../dsh'
import { figure, place } from '../format'
import { useSay } from '../locale'
import { type Advice, adviceOf } from './advice'
import { List } from './lists'

interface Props {
  report: Report
  history: History | undefined
  composer: ComposerProps
  onAsk(): void
}

/** An instruction file or a skill, as against one of the host's settings, which are YAML. */
const editsText = ({ path }: Advice) => !!path && !/\.ya?ml$/i.test(path)

export function Suggestions({ report, history, composer, onAsk }: Props) {
  const say = useSay()
  const append = useAppend(composer)
  const started = !composer.useSession((session) => session.blank)
  const all = adviceOf(report, history, say)

  function ask(advice: Advice): void {
    onAsk() // First: the caret moves to the end of the draft only in a composer that has the focus.
    append(request(advice, say))
  }

  return (
    <section className="cdr-section">
      <h3>
        {say('Suggestions', '建议')} <span className="cdr-tag">{all.length || ''}</span>
      </h3>
      {all.length === 0 && (
        <p className="cdr-note">
          {say('Nothing to cut, and nothing broken.', '没有可删减的内容，也未发现问题。')}
        </p>
      )}
      <List className="cdr-cards" entries={all} first={2}>
        {(advice) => (
          <Card advice={advice} root={report.injected.instructions.root} {...{ started, ask }} />
        )}
      </List>
      {started && all.some((each) => each.savesTokens > 0 && editsText(each)) && (
        <p className="cdr-note">
          {say(
            'An edit in mid-session is appended, so the request grows until /compact or a new session.',
            '会话中途的修改会追加到请求里，在 /compact 或新建会话之前，请求反而会变大。',
          )}
        </p>
      )}
    </section>
  )
}

interface CardProps {
  advice: Advice
  root: string
  started: boolean
  ask(advice: Advice): void
}

function Card({ advice, root, started, ask }: CardProps) {
  const say = useSay()
  const { severity, title, text, path, line, savesTokens } = advice
  const priority = {
    high: say('High priority', '高优先级'),
    medium: say('Medium priority', '中优先级'),
    low: say('Low priority', '低优先级'),
  }[severity]
  return (
    <article className="cdr-card" data-severity={severity}>
      <h4>
        <i role="img" aria-label={priority} title={priority} />
        {title}
      </h4>
      {path && (
        <bdi className="cdr-place" title={path}>
          {place(path, line, root)}
        </bdi>
      )}
      <p>{text}</p>
      <footer>
        {savesTokens > 0 && (
          <span>
            <b>−{figure(savesTokens)}</b> {startOfSaving(advice, started, say)}
          </span>
        )}
        <button type="button" className="cdr-button" onClick={() => ask(advice)}>
          {say('Ask the agent', '交给智能体')}
        </button>
      </footer>
    </article>
  )
}

function startOfSaving(advice: Advice, started: boolean, say: Say): string {
  if (!editsText(advice)) return say('once DSH has restarted', '重启 DSH 后生效')
  return started
    ? say('after /compact or in a new session', '/compact 后或新会话起生效')
    : say('if done before the first message', '首条消息前修改即生效')
}

/** What goes into the composer. The user reads it, and decides whether to send it. */
function request({ text, path, line, how, setting }: Advice, say: Say): string {
  const opening = say(
    'Please act on this finding of Context Doctor, and show me what you changed.',
    '请处理 Context Doctor 的这条建议，并告诉我你改了什么。',
  )
  // In backticks: to the host, a word that starts with a slash names a skill.
  const where = path && `\`${path}${line ? `:${line}` : ''}\``
  return [opening, where, text, how, setting].filter(Boolean).join('\n')
}
