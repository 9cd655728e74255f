import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from 'react'
import { createPortal } from 'react-dom'

interface Props {
  anchor: HTMLElement
  label: string
  onClose(): void
  children: ReactNode
}

const WIDTH = 400
const MARGIN = 12
const MAX_HEIGHT = 720

/** On the side of the anchor that has more room, and inside the window. */
function beside(anchor: HTMLElement): CSSProperties {
  const { top, bottom, right } = anchor.getBoundingClientRect()
  const width = Math.min(WIDTH, innerWidth - 2 * MARGIN)
  const left = Math.max(MARGIN, Math.min(right - width / 2, innerWidth - MARGIN - width))
  const above = top > innerHeight - bottom
  const maxHeight = Math.min(MAX_HEIGHT, (above ? top : innerHeight - bottom) - 2 * MARGIN)
  const edge = above ? { bottom: innerHeight - top + MARGIN } : { top: bottom + MARGIN }
  return { width, left, maxHeight, ...edge }
}

/** A dialog that takes the focus, and closes on Escape or a press outside. */
export function Popover({ anchor, label, onClose, children }: Props) {
  const dialog = useRef<HTMLDivElement>(null)
  const [, redraw] = useState({})

  useEffect(() => {
    dialog.current?.focus()
    const listening = new AbortController()
    const { signal } = listening
    const leave = (event: Event) => {
      const path = event.composedPath()
      if (!path.some((node) => node === anchor || node === dialog.current)) onClose()
    }
    const dismiss = (event: KeyboardEvent) => {
      if (event.key !== 'Escape') return
      event.stopPropagation() // The host would take it as a wish to stop the turn.
      anchor.focus()
      onClose()
    }
    addEventListener('resize', () => requestAnimationFrame(() => redraw({})), { signal })
    addEventListener('pointerdown', leave, { signal, capture: true })
    addEventListener('keydown', dismiss, { signal, capture: true })
    return () => listening.abort()
  }, [anchor, onClose])

  return createPortal(
    <div
      ref={dialog}
      className="cdr-panel"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      style={beside(anchor)}
    >
      {children}
    </div>,
    document.body,
  )
}
