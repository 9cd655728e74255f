// The building blocks of the panel's lists.
import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react'
import { figure } from '../format'
import { Icon } from '../icon'
import { useSay } from '../locale'

interface RowProps {
  label: ReactNode
  startsOpen?: boolean
  /** What the row opens to. It is rendered only then, so that a huge report opens as fast. */
  children?: ReactNode
}

export function Row({ label, startsOpen = false, children }: RowProps) {
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? startsOpen
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (chosen) button.current?.parentElement?.scrollIntoView({ block: 'nearest' })
  }, [chosen])
  if (!children) return <div className="cdr-row">{label}</div>
  return (
    <>
      <button
        ref={button}
        type="button"
        className="cdr-row"
        aria-expanded={open}
        onClick={() => setChosen(!open)}
      >
        {label}
        <Icon name="chevron" />
      </button>
      {open && <div className="cdr-opened">{children}</div>}
    </>
  )
}

interface ListProps<Entry> {
  className: string
  entries: Entry[]
  /** How many to show until the user asks for more. */
  first: number
  /** Keeps an entry's state when the order changes. The default is its position. */
  keyOf?(entry: Entry): string
  children(entry: Entry, position: number): ReactNode
}

const PAGE = 100

export function List<Entry>({ className, entries, first, keyOf, children }: ListProps<Entry>) {
  const say = useSay()
  const list = useRef<HTMLUListElement>(null)
  const [pages, setPages] = useState(0)
  // A button for one more entry would take as much room as that entry.
  const shown = entries.length === first + 1 && first > 1 ? entries.length : first + pages * PAGE
  const more = figure(Math.min(PAGE, entries.length - shown))

  // "Show more" passes the focus to the first entry that it added.
  useEffect(() => {
    const added = pages ? list.current?.children[first + (pages - 1) * PAGE] : undefined
    if (added instanceof HTMLElement) (added.querySelector('button') ?? added).focus()
  }, [pages, first])

  return (
    <ul ref={list} className={className}>
      {entries.slice(0, shown).map((entry, position) => (
        <li key={keyOf?.(entry) ?? position} tabIndex={-1}>
          {children(entry, position)}
        </li>
      ))}
      {entries.length > shown && (
        <li className="cdr-more">
          <button type="button" onClick={() => setPages(pages + 1)}>
            {say(`Show ${more} more`, `再显示 ${more} 项`)}
          </button>
        </li>
      )}
    </ul>
  )
}

/** A name or path, never cut short: it wraps, after a slash where it can. */
export function Name({ text }: { text: string }) {
  return (
    <bdi>
      {text.split(/(?<=[\\/])/).map((piece, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: pieces can be equal, and never move.
        <Fragment key={position}>
          {piece}
          <wbr />
        </Fragment>
      ))}
    </bdi>
  )
}

/** A sentence, with what it has in backticks shown as code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((piece, position) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: pieces can be equal, and never move.
    position % 2 ? <code key={position}>{piece}</code> : piece,
  )
}
