import type { Agent, Context, Projections } from './dsh'

/** One at a time: on 0.1.5 a negative or fractional usage makes those that hold it throw. */
export function projection<Key extends keyof Projections>(
  ctx: Context,
  agent: Agent | undefined,
  key: Key,
): Projections[Key] | undefined {
  try {
    return agent && ctx.get('sessionProjections')?.snapshot(agent.session, [key]).values[key]
  } catch {
    return undefined // The host has no valid value.
  }
}
