// The plugin's config. The schema accepts any value, because one that the host refuses stops the
// plugin on 0.2.1 and all of DSH on 0.1.5. A wrong value is reported, and the default is used.
import z from '@deepseek-ai/schemastery'
import type { Phrase } from '../language'
import { liveFields } from './live-settings'

export interface Settings {
  defaultCwd: string
  cacheTtlMs: number
  tool: boolean
}

export type RawConfig = Record<string, unknown>

export const Config = z.object({
  defaultCwd: z.any().description('The directory audited when a call names no session.'),
  cacheTtlMs: z.any().description('How long a report is reused, in milliseconds.'),
  ...liveFields,
  tool: z.any().description('Whether to offer context_audit to the model.'),
})

export function readConfig(config: RawConfig): { settings: Settings; problems: Phrase[] } {
  const problems: Phrase[] = []

  function read<Value>(
    key: keyof Settings,
    fallback: Value,
    expected: Phrase,
    inRange = (_value: Value) => true,
  ): Value {
    const value = (config[key] ?? fallback) as Value
    if (typeof value === typeof fallback && inRange(value)) return value
    problems.push({
      en: `${key} in the config of context-doctor must be ${expected.en}. The default is used.`,
      zh: `context-doctor 配置中的 ${key} 必须是${expected.zh}。现使用默认值。`,
    })
    return fallback
  }

  const number = { en: 'a number, 0 or more', zh: '不小于 0 的数字' }
  const settings = {
    defaultCwd: read('defaultCwd', '', { en: 'a path', zh: '路径' }),
    cacheTtlMs: read('cacheTtlMs', 60_000, number, (ms) => ms >= 0),
    tool: read('tool', true, { en: 'true or false', zh: ' true 或 false' }),
  }
  return { settings, problems }
}
