// What the model never gets, and what the audit could not see.
import type { Say } from '../../language'
import type { LeftOut, Origin, Report } from '../../report'
import { figure, place, shortPath } from '../format'
import { useSay } from '../locale'
import { List, Name, Row } from './lists'

interface Entry {
  name: string
  tag?: string
  lines: string[]
}

const stateOf = ({ state }: LeftOut, say: Say) =>
  ({
    dropped: say('dropped', '被丢弃'),
    truncated: say('truncated', '被截断'),
    duplicate: say('duplicate', '重复'),
    invalid: say('invalid', '无效'),
    hidden: say('hidden', '已隐藏'),
    shadowed: say('shadowed', '被遮蔽'),
    'not-read': say('not read', '未读取'),
  })[state]

export function Omissions({ report }: { report: Report }) {
  const say = useSay()
  const { root } = report.injected.instructions
  const origin = ({ path, source }: Origin) => (path ? shortPath(path, root) : source)
  const leftOut = report.leftOut.map((item) => ({
    name: item.path ? place(item.path, item.line, root) : item.name,
    tag: stateOf(item, say),
    lines: [item.reason],
  }))
  const conflicts = report.conflicts.map(({ name, winner, shadowed }) => ({
    name,
    lines: [
      say('Used: ', '生效：') + origin(winner),
      ...shadowed.map((loser) => say('Shadowed: ', '被遮蔽：') + origin(loser)),
    ],
  }))
  const unknown = report.unknown.map(({ what, why }) => ({ name: what, lines: [why] }))
  if (!leftOut.length && !conflicts.length && !unknown.length) return null
  return (
    <section className="cdr-section">
      <Group name={say('Left out', '未发送的内容')} entries={leftOut} />
      <Group name={say('Conflicts', '同名冲突')} entries={conflicts} />
      <Group name={say('Not known', '未知')} entries={unknown} />
    </section>
  )
}

function Group({ name, entries }: { name: string; entries: Entry[] }) {
  const label = (
    <>
      <span className="cdr-name">{name}</span>
      <span className="cdr-figure">{figure(entries.length)}</span>
    </>
  )
  if (!entries.length) return null
  return (
    <Row label={label}>
      <List className="cdr-entries" entries={entries} first={6}>
        {({ name, tag, lines }) => (
          <>
            <Name text={name} /> <span className="cdr-tag">{tag}</span>
            <p>{lines.join('\n')}</p>
          </>
        )}
      </List>
    </Row>
  )
}
