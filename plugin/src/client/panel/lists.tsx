import { type ReactNode, useState } from 'react'
import { figure } from '../format'
import { Icon } from '../icon'
import { useSay } from '../locale'

/** A row that opens. What it hides is drawn only then, so a huge report opens as fast. */
export function Fold({ row, children }: { row: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false)
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="cdr-row">
        {row}
        <Icon name="chevron" />
      </summary>
      {open && children}
    </details>
  )
}

interface ListProps<Entry> {
  className: string
  entries: Entry[]
  /** How many to show until the user asks for more. */
  first: number
  children(entry: Entry): ReactNode
}

const PAGE = 100

export function List<Entry>({ className, entries, first, children }: ListProps<Entry>) {
  const say = useSay()
  const [shown, setShown] = useState(first)
  const more = figure(Math.min(PAGE, entries.length - shown))
  return (
    <ul className={className}>
      {entries.slice(0, shown).map((entry, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: entries can be equal in every member.
        <li key={position}>{children(entry)}</li>
      ))}
      {entries.length > shown && (
        <li className="cdr-more">
          <button type="button" onClick={() => setShown(shown + PAGE)}>
            {say(`Show ${more} more`, `再显示 ${more} 项`)}
          </button>
        </li>
      )}
    </ul>
  )
}
