// `thresholdRatio`, live on both lines: 0.2.1 makes the config field a cell, 0.1.5 has a namespace.
import z from '@deepseek-ai/schemastery'
import { DEFAULT_THRESHOLD, SETTINGS_ID } from '../advice'
import type { Context } from './dsh'

export type ThresholdField = number | { get(): number }

const ratio = z
  .number()
  .min(Number.MIN_VALUE) // The schema has no open bound, and 0 is out.
  .max(1)
  .default(DEFAULT_THRESHOLD)
  .description('The share of the context window at which "Compact now" always appears.')

export const thresholdSchema = ratio.volatile?.() ?? ratio

export function liveThreshold(ctx: Context, field: ThresholdField): () => number {
  if (typeof field !== 'number') return () => field.get()
  let saved: { get(): { thresholdRatio: number } } | undefined
  ctx.inject(['settings'], ({ settings }) => {
    const base = { thresholdRatio: field }
    try {
      saved = settings.register?.(SETTINGS_ID, z.object({ thresholdRatio: ratio }), { base })
    } catch (error) {
      // A bad value in settings.yaml. Thrown on, it would keep 0.1.5 from starting.
      console.error(`context-doctor: settings.yaml: ${error}. Using ${field}.`)
    }
  })
  return () => saved?.get().thresholdRatio ?? field
}
