// What the model never gets, and what the audit could not see.
import type { Say } from '../../language'
import type { LeftOut, Origin, Report } from '../../report'
import { figure, place, shortPath } from '../format'
import { useSay } from '../locale'
import { Fold, List } from './lists'

interface Entry {
  name: string
  tag?: string
  lines: string[]
}

const stateOf = ({ state }: LeftOut, say: Say) =>
  ({
    dropped: say('dropped', '已丢弃'),
    truncated: say('truncated', '被截断'),
    duplicate: say('duplicate', '重复'),
    invalid: say('invalid', '无效'),
    hidden: say('hidden', '已隐藏'),
    shadowed: say('shadowed', '被覆盖'),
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
      ...shadowed.map((loser) => say('Shadowed: ', '被覆盖：') + origin(loser)),
    ],
  }))
  const unknown = report.unknown.map(({ what, why }) => ({ name: what, lines: [why] }))
  return (
    <section className="cdr-section">
      <Group name={say('Left out', '未发送的内容')} entries={leftOut} />
      <Group name={say('Conflicts', '同名冲突')} entries={conflicts} />
      {unknown.length > 0 && <Group name={say('Not counted', '未能统计')} entries={unknown} />}
    </section>
  )
}

function Group({ name, entries }: { name: string; entries: Entry[] }) {
  const row = (
    <>
      <span className="cdr-name">{name}</span>
      <span className="cdr-figure">{figure(entries.length)}</span>
    </>
  )
  if (!entries.length) return <div className="cdr-row cdr-quiet">{row}</div>
  return (
    <Fold row={row}>
      <List className="cdr-entries" entries={entries} first={6}>
        {({ name, tag, lines }) => (
          <>
            <bdi>{name}</bdi> <span className="cdr-tag">{tag}</span>
            <p>{lines.join('\n')}</p>
          </>
        )}
      </List>
    </Fold>
  )
}
