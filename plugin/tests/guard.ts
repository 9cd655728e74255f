import assert from 'node:assert/strict'
import { test } from 'node:test'
import type { CompactionState } from '../src/advice'
import { nextState } from '../src/host/guard-compaction'
import { fallbackTrigger } from '../src/host/guard-fallback'

const OLD = { auto: true, thresholdRatio: 0.8, retainRatio: 0.16, maxTokens: 8_192 }
const NEW = { ...OLD, headroomTokens: 65_536, maxTokens: 65_536 }

test('the fallback lies at 70% of the first limit', () => {
  const cases = [
    [NEW, 1_000_000, 256_000, 678_464],
    [OLD, 1_000_000, 256_000, 744_000],
    [OLD, 128_000, 8_000, 102_400],
    [{ ...NEW, auto: false }, 200_000, 32_000, 134_464],
    [NEW, 64_000, 8_000, 56_000],
    [null, 64_000, 8_000, 56_000],
  ] as const
  for (const [compaction, contextWindow, maxTokens, limit] of cases) {
    const model = { provider: 'p', model: 'm', contextWindow, maxTokens }
    const trigger = fallbackTrigger({ model, compaction, summaryModel: null, compactCommand: true })
    assert.equal(trigger, Math.floor(limit * 0.7))
  }
})

test('a compaction that died with its host is not running after a resume', () => {
  const after = (...types: string[]) =>
    types.reduce<CompactionState>((state, type) => nextState(state, { type, data: {} }), 'idle')
  assert.equal(after('compaction/start'), 'running')
  assert.equal(after('compaction/start', 'session/end-seed'), 'idle')
})
