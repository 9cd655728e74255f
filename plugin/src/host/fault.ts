import type { Language } from '../language'
import type { FaultKind } from '../report'

/** A call that failed, in words that its caller can act on. */
export class Fault extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    /** The engine's own messages arrive already translated. */
    private readonly zh = message,
  ) {
    super(message)
  }

  say(language: Language): string {
    return language === 'zh' ? this.zh : this.message
  }

  static from(error: unknown): Fault {
    if (error instanceof Fault) return error
    console.error('context-doctor:', error) // The caller gets the message, the host's log the trace.
    return new Fault('internal', error instanceof Error ? error.message : String(error))
  }
}
