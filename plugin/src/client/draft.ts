// Adding to what the user has typed. The host's `setDraft` would flatten the draft's chips to text.
import type { ComposerProps, Context, Sessions } from './dsh'

let sessions: Sessions | undefined

export function followSessions(ctx: Context): void {
  ctx.inject(['sessions'], (scope) => {
    sessions = scope.sessions
  })
}

/** A function that puts a paragraph at the end of the draft, and the caret after it. */
export function useAppend({ sessionId, useInput }: ComposerProps): (paragraph: string) => void {
  const draft = useInput((input) => input.draft)
  const draftRev = useInput((input) => input.draftRev)
  return (paragraph) => {
    const scope = sessions?.scope(sessionId)
    const text = draft ? `\n\n${paragraph}` : paragraph
    // To the editor a chip is one character long, so find the end by trying each position.
    for (let end = draft.length; end >= 0; end--) {
      const span = { start: end, end, draftRev }
      if (scope?.bail(scope, 'slash/input-insert-text', { text, span })) return
    }
  }
}
