import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Cache } from '../src/host/cache'

function counter() {
  let calls = 0
  return async () => ++calls
}

test('an answer is reused until it expires or is refreshed', async (t) => {
  let now = 0
  t.mock.method(performance, 'now', () => now)
  const [cache, next] = [new Cache<number>(1000), counter()]
  assert.equal(await cache.get({}, false, next), 1)
  now = 999
  assert.equal(await cache.get({}, false, next), 1)
  now = 1000
  assert.equal(await cache.get({}, false, next), 2)
  assert.equal(await cache.get({}, true, next), 3)
})

test('callers share an answer that is under way, even with no time to live', async () => {
  const [cache, next] = [new Cache<number>(0), counter()]
  const both = [cache.get({}, false, next), cache.get({}, false, next)]
  assert.deepEqual(await Promise.all(both), [1, 1])
  assert.equal(await cache.get({}, false, next), 2)
})

test('a failure is not kept', async () => {
  const cache = new Cache<number>(60_000)
  await assert.rejects(cache.get({}, false, () => Promise.reject(new Error())))
  assert.equal(await cache.get({}, false, counter()), 1)
})

test('the answer used longest ago makes room', async () => {
  const [cache, next] = [new Cache<number>(60_000), counter()]
  for (let question = 1; question <= 17; question++) {
    await cache.get({ question }, false, next)
    assert.equal(await cache.get({ question: 1 }, false, next), 1)
  }
  assert.equal(await cache.get({ question: 3 }, false, next), 3)
  assert.equal(await cache.get({ question: 2 }, false, next), 18)
})
