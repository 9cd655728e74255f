// What rows and cards need to know about the session on screen.
import { createContext, useContext } from 'react'

export interface PanelSession {
  /** The project's root; paths are shown relative to it. */
  root: string
  /** Whether a message has been sent. */
  started: boolean
  /** Adds a request to the user's draft, and closes the panel. */
  askAgent(request: string): void
}

export const SessionContext = createContext<PanelSession>({
  root: '',
  started: false,
  askAgent() {},
})

export const usePanelSession = (): PanelSession => useContext(SessionContext)
