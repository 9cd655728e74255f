// The state of a session's compaction, as a projection: the host sends it to every open tab.
import { COMPACTION_STATE, type CompactionState } from '../advice'
import type { Context, SessionEvent } from './dsh'

const schema = { parse: (state: CompactionState) => state }

export function projectCompaction(ctx: Context): void {
  ctx.inject(['sessionProjections'], ({ sessionProjections }) => {
    sessionProjections.register<CompactionState>({
      key: COMPACTION_STATE,
      stateVersion: 1,
      stateSchema: schema,
      init: () => 'idle',
      apply: nextState,
      wire: { viewSchema: schema, view: (state) => state },
    })
  })
}

export function nextState(state: CompactionState, { type, data }: SessionEvent): CompactionState {
  if (type === 'compaction/start') return 'running'
  if (type === 'compaction/end') {
    const { turn, error } = data as { turn?: number | null; error?: unknown }
    if (typeof turn === 'number') return 'idle' // DSH's own, and the turn goes on.
    return error === undefined ? 'done' : 'failed'
  }
  // A resume logs `session/end-seed`. A compaction that was running has died with the old host.
  const resumed = type === 'session/end-seed' && state === 'running'
  return type === 'turn/start' || resumed ? 'idle' : state
}
