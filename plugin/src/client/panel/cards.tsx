// The advice: what is broken, and what saves tokens. The engine makes and orders the cards.
import type { ReactNode } from 'react'
import type { Say } from '../../language'
import type { Audit, Card, CardEntry } from '../../report'
import { figure, place } from '../format'
import { useSay } from '../locale'
import { List, Name, Prose, Row } from './lists'
import { usePanelSession } from './session'
import { Copyable, Setting, takesEffect } from './setting'

interface AdviceProps {
  report: Audit
  cards: Card[]
  /** A card with buttons of its own. It takes the place of that rule's finding. */
  onDemand: ReactNode
}

export function Advice({ report, cards, onDemand }: AdviceProps) {
  const say = useSay()
  const faults = cards.filter(({ kind }) => kind === 'fault')
  const savings = cards.filter(({ kind, rule }) => kind === 'saving' && rule !== 'on-demand')
  return (
    <div className="cdr-advice">
      <Cards
        id="faults"
        heading={say('To fix', '需要修复')}
        cards={faults}
        openFirst={savings.length === 0}
        empty={withoutFaults(report, say)}
      />
      <Cards
        id="savings"
        heading={say('To save tokens', '节省 token')}
        lead={onDemand}
        cards={savings}
        openFirst
        empty={say(
          'No saving stands out. Open a server, skill or tool to see how to turn it off.',
          '没有明显可省的内容。展开服务器、技能或工具，可查看关闭方法。',
        )}
      />
    </div>
  )
}

/** No fault has a card. That is an all-clear only if nothing else in the panel says otherwise. */
function withoutFaults({ configProblems, losesText, unknown }: Audit, say: Say): string {
  if (configProblems.length) {
    return say('Correct the setting that is named above.', '请更正上方提示的设置。')
  }
  if (losesText) {
    return say(
      'Check that the model needs nothing under Left out.',
      '请确认“未发送的内容”中没有模型需要的内容。',
    )
  }
  if (unknown.length) {
    return say('What is under Not known could not be checked.', '“未知”中的内容无法检查。')
  }
  return say('Nothing is broken.', '未发现问题。')
}

interface CardsProps {
  id: string
  heading: string
  lead?: ReactNode
  cards: Card[]
  openFirst: boolean
  empty: string
}

function Cards({ id, heading, lead, cards, openFirst, empty }: CardsProps) {
  return (
    <section data-cards={id}>
      <h3>{heading}</h3>
      {lead}
      {cards.length === 0 && !lead && <p className="cdr-note">{empty}</p>}
      <List className="cdr-cards" entries={cards} first={3} keyOf={({ rule }) => rule}>
        {(card, position) => <CardView card={card} startsOpen={openFirst && position === 0} />}
      </List>
    </section>
  )
}

function CardView({ card, startsOpen }: { card: Card; startsOpen: boolean }) {
  const say = useSay()
  const { started } = usePanelSession()
  const { rule, kind, severity, title, entries, savesTokens } = card
  const several = entries.length > 1
  const summed = entries.filter((entry) => entry.savesTokens > 0).length > 1
  const priority = {
    high: say('High priority', '高优先级'),
    medium: say('Medium priority', '中优先级'),
    low: say('Low priority', '低优先级'),
  }[severity]
  const label = (
    <>
      {kind === 'fault' && <i role="img" aria-label={priority} data-severity={severity} />}
      <span className="cdr-name">
        {title} {several && <span className="cdr-tag">{figure(entries.length)}</span>}
      </span>
      {savesTokens > 0 && (
        <span className="cdr-figure cdr-saving">
          {summed && say('about ', '约 ')}−{figure(savesTokens)}
        </span>
      )}
    </>
  )
  return (
    <article className="cdr-card" data-rule={rule}>
      <Row label={label} startsOpen={startsOpen}>
        <List className="cdr-findings" entries={entries} first={1}>
          {(entry) => <Entry entry={entry} showSaving={several} />}
        </List>
        {/* A setting is a choice of its own, so its entry has the button. */}
        {entries.some(({ switches }) => !switches.length) && (
          <Footer entries={entries.filter(({ switches }) => !switches.length)}>
            {card.editsText && takesEffect(undefined, started, say)}
          </Footer>
        )}
      </Row>
    </article>
  )
}

function Footer({ entries, children }: { entries: CardEntry[]; children?: ReactNode }) {
  const say = useSay()
  const { askAgent } = usePanelSession()
  return (
    <footer>
      <p>{children}</p>
      <button type="button" className="cdr-button" onClick={() => askAgent(request(entries, say))}>
        {say('Ask the agent', '交给智能体')}
      </button>
    </footer>
  )
}

function Entry({ entry, showSaving }: { entry: CardEntry; showSaving: boolean }) {
  const say = useSay()
  const { text, path, line, savesTokens, switches, command } = entry
  const { root } = usePanelSession()
  return (
    <>
      {path && switches.length === 0 && (
        <div className="cdr-place" title={path}>
          <Name text={place(path, line, root)} />
        </div>
      )}
      <p>
        <Prose text={text} /> {showSaving && savesTokens > 0 && <b>−{figure(savesTokens)}</b>}
      </p>
      {command && (
        <div className="cdr-snippet">
          <Copyable text={command} label={say('Copy the command', '复制命令')} />
        </div>
      )}
      {switches.map((off) => (
        <Setting key={off.file + off.setting} off={off} />
      ))}
      {switches.length > 0 && <Footer entries={[entry]} />}
    </>
  )
}

/** What goes into the composer. The user reads it, and decides whether to send it. */
function request(entries: CardEntry[], say: Say): string {
  // In backticks: to the host, a word that starts with a slash names a skill.
  const quoted = (path: string, line?: number | null) => `\`${path}${line ? `:${line}` : ''}\``
  const findings = entries.map(({ text, path, line, switches, command }) =>
    switches.length
      ? [
          text,
          ...switches.map(({ file, how, setting }) => `${quoted(file)}\n${how}\n${setting}`),
        ].join('\n')
      : [path && quoted(path, line), text, command].filter(Boolean).join('\n'),
  )
  const opening = say(
    'Please act on this advice from Context Doctor, and show me what you changed.',
    '请处理 Context Doctor 的以下建议，并告诉我你改了什么。',
  )
  return [opening, ...findings].join('\n\n')
}
