// The parts of the host's browser API that the plugin uses, as both lines have them.
import type { ComponentType } from 'react'
import type { Projections } from '../host/dsh'
import type { LiveSettings } from '../host/live-settings'

/** What the host gives an entry of the composer's slots. */
export interface ComposerProps {
  sessionId: string
  useProjection<Key extends keyof Projections>(key: Key): Projections[Key]
  useSession<Value>(select: (state: { running: boolean; blank: boolean }) => Value): Value
  useInput<Value>(select: (state: { draft: string; draftRev: number }) => Value): Value
}

interface SessionScope {
  /** True if the text went in; not for a span past the draft's end, or of an older draft. */
  bail(
    subject: SessionScope,
    event: 'slash/input-insert-text',
    edit: { text: string; span: { start: number; end: number; draftRev: number } },
  ): true | undefined
}

export interface Sessions {
  scope(sessionId: string): SessionScope | undefined
}

export interface Commands {
  /** Resolves when the command has finished; without a `value` if the preset lacks it. */
  execute(
    sessionId: string,
    line: string,
    attachments: [],
  ): Promise<{
    ok: boolean
    error?: { message: string }
    value?: { result: { kind: 'success' | 'error'; text: string; sourceEventSeq?: number } }
  }>
}

export interface SettingsForm {
  subscribe(listener: () => void): () => void
  getSnapshot(): {
    status: string
    writable: boolean
    value?: Partial<LiveSettings>
    user?: Partial<LiveSettings>
  }
  set(field: string, value: unknown): Promise<unknown>
  unset(field: string): Promise<unknown>
}

interface Services {
  sessions: Sessions
  remote: { commands: Commands }
  'remote.commands': unknown
  /** 0.2.1 only. */
  configForms: { get(row: string): SettingsForm }
  /** 0.1.5 only. */
  settingsScope: { bind(options: { namespace: string }): SettingsForm }
}

export interface Context {
  /** Runs `use` on the line that has these services. */
  inject<Name extends keyof Services>(
    names: Name[],
    use: (ctx: Context & Pick<Services, Name>) => void,
  ): void
  effect(setUp: () => () => void): void
  /** Fired in the tab that ran the command. */
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: { kind: string; text?: string }) => void,
  ): () => void
  slots: {
    inject(name: string, register: () => unknown): void
    register<Props>(
      entry: { name: string; id?: string; key?: string; order?: number },
      component: ComponentType<Props>,
    ): unknown
  }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
}
