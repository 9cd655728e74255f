import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, type TestContext, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { Engine } from '../src/host/engine'

// Found on PATH, as after `dsh plugin add`. It misbehaves as the method's name says.
const STAND_IN = `#!${process.execPath}
console.log('a banner from sitecustomize')
let decayed = false
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line)
  if (method === 'die') process.kill(process.pid, 'SIGKILL')
  if (method === 'garble') console.log('{"id":')
  if (method === 'outdated') console.log(JSON.stringify({ id, error: { kind: 'version', message: '9.9' } }))
  if (method === 'decay') decayed = true
  if (method === 'bug' || (decayed && method === 'pid')) return console.log(JSON.stringify({ id, error: { kind: 'internal', message: 'OSError' } }))
  if (method === 'pid' || method === 'decay') console.log(JSON.stringify({ id, result: process.pid }))
})`
const folder = mkdtempSync(join(tmpdir(), 'engine-'))
writeFileSync(join(folder, 'context-doctor'), STAND_IN, { mode: 0o755 })
process.env.PATH = folder
after(() => rmSync(folder, { recursive: true }))

function start(t: TestContext, idleMs?: number): Engine {
  const engine = new Engine({ callMs: 60_000, idleMs })
  t.after(() => engine.close())
  return engine
}

async function ended(pid: number): Promise<void> {
  try {
    while (process.kill(pid, 0)) await sleep(10)
  } catch {
    // No such process any more.
  }
}

for (const [method, failure] of Object.entries({
  die: { kind: 'crashed' },
  bug: { kind: 'internal', message: /failed with OSError/ },
  garble: { kind: 'crashed' },
  outdated: { kind: 'version', message: /engine is 9\.9\. Run `context-doctor install` again/ },
})) {
  test(`a call that meets "${method}" fails alone`, async (t) => {
    const engine = start(t)
    const first = await engine.call('pid', {})
    const [failing, waiting] = [engine.call(method, {}), engine.call('pid', {})]
    await assert.rejects(failing, failure)
    assert.notEqual(await waiting, first)
  })
}

test('an engine that has gone bad is replaced, and the caller does not notice', async (t) => {
  const engine = start(t)
  const first = await engine.call<number>('decay', {})
  assert.notEqual(await engine.call('pid', {}), first)
  await ended(first)
})

test('a call past its time limit ends the process, and the next one works', async (t) => {
  const engine = start(t)
  const first = await engine.call<number>('pid', {})
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const hanging = engine.call('hang', {})
  await new Promise(setImmediate)
  t.mock.timers.tick(60_000)
  await assert.rejects(hanging, { kind: 'timeout' })
  t.mock.timers.reset()
  await ended(first)
  assert.notEqual(await engine.call('pid', {}), first)
})

test('an idle engine ends, and starts again when asked', { timeout: 60_000 }, async (t) => {
  const engine = start(t, 1)
  const first = await engine.call<number>('pid', {})
  await ended(first)
  assert.notEqual(await engine.call('pid', {}), first)
})

test('a closed engine ends and never starts again', { timeout: 60_000 }, async (t) => {
  const engine = start(t)
  const pid = await engine.call<number>('pid', {})
  engine.close()
  await ended(pid)
  await assert.rejects(engine.call('pid', {}), /unloaded/)
})
