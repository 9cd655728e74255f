import type { FaultKind } from '../report'

/** A call that failed, in words that its caller can act on. */
export class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
  ) {
    super(message)
  }

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error
    console.error('context-doctor:', error) // The caller gets the message, the host's log the trace.
    return new Fault('internal', error instanceof Error ? error.message : String(error))
  }
}
