// Noticing that the user ran /context-audit in this tab.
import { useEffect } from 'react'
import { COMMAND } from '../report'
import type { Context } from './dsh'

let host: Context

export function followCommand(ctx: Context): void {
  host = ctx
}

/** `listener` gets the command's error message, if it failed. */
export function useCommand(sessionId: string, listener: (error?: string) => void): void {
  useEffect(() => {
    const stop = host.on('command/executed', (id, name, { kind, text }) => {
      if (id === sessionId && name === COMMAND) listener(kind === 'error' ? text : undefined)
    })
    return () => void stop()
  })
}
