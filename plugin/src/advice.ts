// What the guard's two halves share.
import type { Phrase } from './language'

/** The config row on 0.2.1, and the settings namespace on 0.1.5. */
export const SETTINGS_ID = 'context-doctor'
export const DEFAULT_THRESHOLD = 0.8

export const isRatio = (value: unknown): value is number =>
  typeof value === 'number' && value > 0 && value <= 1

const BAD_THRESHOLD: Phrase = {
  en:
    'thresholdRatio in the config of context-doctor must be a number above 0 and at most 1. ' +
    `The default, ${DEFAULT_THRESHOLD}, is used.`,
  zh:
    'context-doctor 配置中的 thresholdRatio 必须是大于 0 且不超过 1 的数字。' +
    `现使用默认值 ${DEFAULT_THRESHOLD}。`,
}

export interface Threshold {
  ratio: number
  problems: Phrase[]
}

/** The config's schema accepts any value, so that a wrong one cannot stop the plugin. */
export function thresholdOf(value: unknown): Threshold {
  if (isRatio(value)) return { ratio: value, problems: [] }
  const unset = value === undefined || value === null
  return { ratio: DEFAULT_THRESHOLD, problems: unset ? [] : [BAD_THRESHOLD] }
}

/** The key of the session projection that holds a `CompactionState`. */
export const COMPACTION_STATE = 'contextDoctorCompaction'
/** `done` and `failed` last until the next turn. */
export type CompactionState = 'idle' | 'running' | 'done' | 'failed'

export type PartKind =
  | 'user'
  | 'reply'
  | 'reasoning'
  | 'tool-call'
  | 'tool-result'
  | 'skill'
  | 'summary'
  | 'note'
  | 'remainder'

/** The results of one tool for one file or masked command. */
export interface Results {
  tool: string
  target: string
  count: number
  tokens: number
}

export interface Conversation {
  groups: { kind: PartKind; tokens: number }[]
  heaviest: Results[]
  repeatedReads: Results[]
  /** By turn, oldest first. */
  growth: number[]
}

/** The /guard route's answer, as far as the page uses it. A figure that is not known is null. */
export interface Advice {
  known: boolean
  compact: boolean
  compactionHelps: boolean
  nearLimit: boolean
  billed: boolean
  /** Why, the turns left and the remedy, in the language that was asked for. */
  explanation: string
  model: string | null
  contextWindow: number | null
  usedTokens: number | null
  unsentTokens: number | null
  wallTokens: number | null
  autoCompactTokens: number | null
  summaryWallTokens: number | null
  triggerTokens: number | null
  adviceTokens: number | null
  /** Only with `conversation=1`. */
  conversation: Conversation | null
}

/** The /guard-fallback route's answer, which needs no engine. */
export interface Fallback {
  thresholdRatio: number
  contextWindow: number | null
  /** Where the button appears, whatever the threshold. */
  triggerTokens: number | null
}
