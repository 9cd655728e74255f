// What the guard's two halves share.

/** The config row on 0.2.1, and the settings namespace on 0.1.5. */
export const SETTINGS_ID = 'context-doctor'
export const DEFAULT_THRESHOLD = 0.8

/** The /guard route's answer, as far as the page uses it. A figure that is not known is null. */
export interface Advice {
  known: boolean
  compact: boolean
  compactionHelps: boolean
  /** Why, the turns left and the remedy, in the language that was asked for. */
  explanation: string
  model: string | null
  contextWindow: number | null
  usedTokens: number | null
  wallTokens: number | null
  autoCompactTokens: number | null
  summaryWallTokens: number | null
  turnsLeft: number | null
  triggerTokens: number | null
  thresholdRatio: number
}
