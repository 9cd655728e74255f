// Where the button appears while the engine is down: a plain share of the first limit.
import type { Limits } from './guard-limits'

/** Lower than the engine's share, as there is no pace and no count of the last reply to go by. */
const SHARE_OF_LIMIT = 0.7

export function fallbackTrigger({ model, compaction, summaryModel }: Limits): number | null {
  const window = model?.contextWindow
  if (!window) return null
  const wall = window - (model.maxTokens ?? 0)
  const {
    auto,
    thresholdRatio = 1,
    headroomTokens = 0,
    maxTokens = 0,
    retainRatio = 0,
  } = {
    ...compaction,
    ...compaction?.modelPolicies?.find(
      (policy) => policy.provider === model.provider && policy.model === model.model,
    ),
  }
  const others = [(summaryModel?.contextWindow ?? window) - maxTokens]
  if (auto) others.push(Math.min(window * thresholdRatio, wall - headroomTokens))
  // A limit below what a compaction keeps does not apply: DSH then compacts nothing.
  const limit = Math.min(wall, ...others.filter((tokens) => tokens > wall * retainRatio))
  return Math.max(0, Math.floor(limit * SHARE_OF_LIMIT))
}
