// The `onDemand` setting, as the card and the switches share it.
import { createContext, type ReactNode, useContext, useMemo, useState } from 'react'
import { matcher, patternsOf } from '../../patterns'
import type { Audit } from '../../report'
import { saveSetting, useSetting } from '../settings'

interface State {
  /** False in code mode. */
  applies: boolean
  patterns: string[]
  isOnDemand(tool: string): boolean
  /** The names of all of the session's tools. */
  tools: string[]
  writable: boolean
  saving: boolean
  refused: boolean
  /** What this page's latest change replaced, unless the setting has changed again elsewhere. */
  previous?: string[]
  change(patterns: string[]): void
  undo(): void
}

const Shared = createContext<State | undefined>(undefined)
let latest: { before?: string[]; after: string[] } | undefined

export const useOnDemand = () => useContext(Shared)

interface Props {
  report: Audit
  onSaved(): void
  children: ReactNode
}

export function OnDemandProvider({ report, onSaved, children }: Props) {
  const { value, writable } = useSetting('onDemand')
  const [status, setStatus] = useState<'saving' | 'refused'>()
  // A page that is opened from another machine cannot read the settings.
  const patterns = (writable && patternsOf(value)) || report.onDemand.patterns
  const isOnDemand = useMemo(() => matcher(patterns), [patterns])
  const previous = String(latest?.after) === String(patterns) ? latest?.before : undefined

  async function save(next: string[], replaced?: string[]): Promise<void> {
    if (status === 'saving') return
    setStatus('saving')
    const saved = await saveSetting('onDemand', next)
    if (saved) latest = { before: replaced, after: next }
    setStatus(saved ? undefined : 'refused')
    onSaved()
  }

  const state: State = {
    applies: report.onDemand.applies,
    patterns,
    isOnDemand,
    tools: report.injected.tools.items.map(({ name }) => name).filter((n) => n !== 'load_tools'),
    writable,
    saving: status === 'saving',
    refused: status === 'refused',
    previous,
    change: (next) => void save(next, patterns),
    undo: () => void save(previous ?? []),
  }
  return <Shared.Provider value={state}>{children}</Shared.Provider>
}
