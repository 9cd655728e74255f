import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from 'react'
import { createPortal } from 'react-dom'

interface Props {
  anchor: HTMLElement
  label: string
  onClose(): void
  children: ReactNode
}

const MARGIN = 12
const WIDTH = 800
/** A window too narrow for two columns gets one. */
const ONE_COLUMN = { below: 700, width: 440 }
const HEIGHT = { least: 560, most: 720 }
const TABBABLE = 'a[href], button:enabled, input:enabled, [tabindex="0"]'

/** Above the anchor if it fits. In a new session the composer is mid-screen, and is covered. */
function position(anchor: HTMLElement): CSSProperties {
  const { top, right } = anchor.getBoundingClientRect()
  const preferred = innerWidth < ONE_COLUMN.below ? ONE_COLUMN.width : WIDTH
  const width = Math.min(preferred, innerWidth - 2 * MARGIN)
  const left = Math.max(MARGIN, Math.min(right - width * 0.55, innerWidth - MARGIN - width))
  if (top - 2 * MARGIN >= HEIGHT.least) {
    const maxHeight = Math.min(HEIGHT.most, top - 2 * MARGIN)
    return { width, left, maxHeight, bottom: innerHeight - top + MARGIN }
  }
  const maxHeight = Math.min(HEIGHT.most, innerHeight - 2 * MARGIN)
  return { width, left, maxHeight, top: (innerHeight - maxHeight) / 2 }
}

/** Tab goes from the last control to the first, and Shift+Tab the other way. */
function keepTabInside(dialog: HTMLElement, event: KeyboardEvent): void {
  const stops = [...dialog.querySelectorAll<HTMLElement>(TABBABLE)]
  if (event.shiftKey) stops.reverse()
  const focused = document.activeElement
  if (focused !== stops.at(-1) && focused !== dialog && dialog.contains(focused)) return
  event.preventDefault()
  stops[0]?.focus()
}

/**
 * A dialog that keeps the focus, and closes on Escape or a press outside. Its `data-scroller`
 * element gets the focus at first, and whenever the focused control is removed.
 */
export function Popover({ anchor, label, onClose, children }: Props) {
  const ref = useRef<HTMLDivElement>(null)
  const [, redraw] = useState({})

  useEffect(() => {
    const dialog = ref.current
    if (!dialog) return
    const focusScroller = () =>
      dialog.querySelector<HTMLElement>('[data-scroller]')?.focus({ preventScroll: true })
    focusScroller()
    const changes = new MutationObserver(() => {
      if (document.activeElement === document.body) focusScroller()
    })
    changes.observe(dialog, { childList: true, subtree: true })

    const onPress = (event: Event) => {
      if (!event.composedPath().some((node) => node === anchor || node === dialog)) onClose()
    }
    const onKey = (event: KeyboardEvent) => {
      if (event.key === 'Tab') keepTabInside(dialog, event)
      if (event.key !== 'Escape') return
      event.stopPropagation() // Otherwise the host stops the running turn.
      anchor.focus()
      onClose()
    }
    const listening = new AbortController()
    const { signal } = listening
    addEventListener('resize', () => requestAnimationFrame(() => redraw({})), { signal })
    addEventListener('pointerdown', onPress, { signal, capture: true })
    addEventListener('keydown', onKey, { signal, capture: true })
    return () => {
      listening.abort()
      changes.disconnect()
    }
  }, [anchor, onClose])

  return createPortal(
    <div
      ref={ref}
      className="cdr-panel"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      style={position(anchor)}
    >
      {children}
    </div>,
    document.body,
  )
}
