import type { Usage } from '../../report'
import { counted, figure } from '../format'
import { useSay } from '../locale'
import { Fold, List } from './lists'
import type { Item, Part } from './parts'

export function Breakdown({ parts }: { parts: Part[] }) {
  return (
    <ul className="cdr-parts">
      {parts.map((part) => (
        <li key={part.id} data-part={part.id}>
          <PartRow {...part} />
        </li>
      ))}
    </ul>
  )
}

function PartRow({ name, count, tokens, items }: Part) {
  const say = useSay()
  const framing = items.reduce((rest, item) => rest - item.tokens, tokens)
  const row = (
    <>
      <i className="cdr-swatch" />
      <span className="cdr-name">{name}</span>
      <span className="cdr-tag">{tokens ? count : say('none', '无')}</span>
      <span className="cdr-figure">{figure(tokens)}</span>
    </>
  )
  if (!items.length) return <div className="cdr-row">{row}</div>
  return (
    <Fold row={row}>
      <Items items={items} />
      {framing > 0 && (
        <div className="cdr-row cdr-framing">
          <span className="cdr-name">{say('Wrapper text', '外层包装文字')}</span>
          <span className="cdr-figure">{figure(framing)}</span>
        </div>
      )}
    </Fold>
  )
}

function Items({ items }: { items: Item[] }) {
  return (
    <List className="cdr-items" entries={items} first={6}>
      {(item) => <ItemRow {...item} />}
    </List>
  )
}

function ItemRow({ name, title, tag, usage, tokens, items }: Item) {
  const row = (
    <>
      <bdi className="cdr-name" title={title ?? name}>
        {name}
      </bdi>
      <span className="cdr-tag">{tag}</span>
      {usage && <Uses {...usage} />}
      <span className="cdr-figure">{figure(tokens)}</span>
    </>
  )
  if (!items?.length) return <div className="cdr-row">{row}</div>
  return (
    <Fold row={row}>
      <Items items={items} />
    </Fold>
  )
}

function Uses({ uses, requests, verdict }: Usage) {
  const say = useSay()
  const unused = verdict === 'unused'
  const carried = counted(say, requests, 'request', '次请求')
  return (
    <span className="cdr-uses" data-unused={unused} title={say(`in ${carried}`, `共 ${carried}`)}>
      {unused ? say('never used', '从未使用') : counted(say, uses ?? 0, 'use', '次使用')}
    </span>
  )
}
