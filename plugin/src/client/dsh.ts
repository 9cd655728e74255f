// The parts of the host's browser API that the plugin uses, as both lines have them.
import type { ComponentType } from 'react'
import type { Projections } from '../host/dsh'

/** What the host gives an entry of the composer's slots. */
export interface ComposerProps {
  sessionId: string
  useProjection<Key extends keyof Projections>(key: Key): Projections[Key]
  useSession<Value>(select: (state: { running: boolean; blank: boolean }) => Value): Value
  useInput<Value>(select: (state: { draft: string }) => Value): Value
  inputActions: { setDraft(text: string): void }
}

export interface Context {
  effect(setUp: () => () => void): void
  slots: {
    inject(name: string, register: () => unknown): void
    register<Props>(
      entry: { name: string; id?: string; key?: string; order?: number },
      component: ComponentType<Props>,
    ): unknown
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
}
