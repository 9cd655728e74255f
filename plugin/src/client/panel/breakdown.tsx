// Where the tokens go: by part, and the heaviest items.
import { counted, figure } from '../format'
import { useSay } from '../locale'
import { Switched, SwitchHeading } from '../on-demand/switch'
import { List, Name, Row } from './lists'
import { heaviestOf, type Item, type Part } from './parts'
import { TurnOff } from './setting'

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

export function Heaviest({ parts }: { parts: Part[] }) {
  const say = useSay()
  const items = heaviestOf(parts).slice(0, 5)
  if (!items.length) return null
  return (
    <section className="cdr-section cdr-heaviest">
      <h3>{say('Largest additions', '添加内容中开销最大的')}</h3>
      <Items
        items={items.map((item) => ({
          ...item,
          tag: [item.kind, item.tag].filter(Boolean).join(say(', ', '，')),
        }))}
      />
    </section>
  )
}

function PartRow({ id, name, count, tokens, items }: Part) {
  const say = useSay()
  const switched = id === 'tools' || id === 'mcp'
  const wrapper = items.reduce((rest, item) => rest - item.tokens, tokens)
  const rest =
    id === 'system' ? say("The host's own", '宿主自带') : say('Wrapper text', '外层包装文字')
  const label = (
    <>
      <i className="cdr-swatch" />
      <span className="cdr-name">
        {name} <span className="cdr-tag">{count}</span>
      </span>
      <span className="cdr-figure">{figure(tokens)}</span>
    </>
  )
  return (
    <Row label={label}>
      {items.length > 0 && (
        <>
          {switched && <SwitchHeading />}
          <Items items={items} switched={switched} />
          {wrapper > 0 && (
            <div className="cdr-items">
              <ItemRow name={rest} tokens={wrapper} switched={switched} />
            </div>
          )}
        </>
      )}
    </Row>
  )
}

function Items({ items, switched }: { items: Item[]; switched?: boolean }) {
  return (
    <List className="cdr-items" entries={items} first={6}>
      {(item) => <ItemRow key={item.name} {...item} switched={switched} />}
    </List>
  )
}

function ItemRow({
  name,
  title,
  tag,
  warning,
  uses,
  tokens,
  off,
  pattern,
  switched,
  items = [],
}: Item & { switched?: boolean }) {
  const say = useSay()
  const label = (
    <>
      <span className="cdr-name" title={title ?? undefined}>
        <Name text={name} /> {tag && <span className="cdr-tag">{tag}</span>}{' '}
        {warning && <span className="cdr-warning">{warning}</span>}
      </span>
      {uses && (
        <span className={uses.unused ? 'cdr-warning' : 'cdr-tag'}>
          {uses.unused ? say('never used', '从未使用') : counted(say, uses.uses, 'use', '次使用')}
        </span>
      )}
      <span className="cdr-figure">{figure(tokens)}</span>
    </>
  )
  const row = (
    <Row label={label}>
      {(off || items.length > 0) && (
        <>
          {off && <TurnOff off={off} />}
          {items.length > 0 && <Items items={items} switched={switched} />}
        </>
      )}
    </Row>
  )
  return switched ? <Switched {...{ name, pattern }}>{row}</Switched> : row
}
