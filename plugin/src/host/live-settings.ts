// The settings that change without a restart. 0.2.1 makes each config field a cell. 0.1.5 keeps
// them in a namespace, which can be registered only once.
import z from '@deepseek-ai/schemastery'
import { DEFAULT_THRESHOLD, SETTINGS_ID } from '../advice'
import type { Context } from './dsh'

export interface LiveSettings {
  thresholdRatio: unknown
  onDemand: unknown
}

const schemas = {
  thresholdRatio: z
    .any()
    .default(DEFAULT_THRESHOLD)
    .description('The share of the context window at which "Compact now" always appears.'),
  onDemand: z.any().description('Names and * patterns of the tools that load on demand.'),
}

export const HAS_CELLS = !!schemas.onDemand.volatile

export const liveFields = Object.fromEntries(
  Object.entries(schemas).map(([key, schema]) => [key, schema.volatile?.() ?? schema]),
)

export function liveSettings(ctx: Context, config: Record<string, unknown>): () => LiveSettings {
  const read = (value: (field: unknown) => unknown) =>
    Object.fromEntries(
      Object.keys(schemas)
        .map((key) => [key, value(config[key])])
        .filter(([, found]) => found !== undefined),
    ) as LiveSettings
  if (HAS_CELLS) return () => read((cell) => (cell as { get(): unknown }).get())
  const base = read((value) => value)
  let saved: { get(): LiveSettings } | undefined
  ctx.inject(['settings'], ({ settings }) => {
    try {
      saved = settings.register?.(SETTINGS_ID, z.object(schemas), { base })
    } catch (error) {
      // A bad value in settings.yaml. Thrown on, it would keep 0.1.5 from starting.
      console.error(`context-doctor: settings.yaml: ${error}. Its settings are not used.`)
    }
  })
  return () => saved?.get() ?? base
}
