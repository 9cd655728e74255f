import assert from 'node:assert/strict'
import { test } from 'node:test'
import { shortPath } from '../src/client/format'

test('a path is shortened on any system, and never to another file', () => {
  assert.equal(shortPath('/src/app/a/AGENTS.md', '/src/app'), 'a/AGENTS.md')
  assert.equal(shortPath('C:\\app\\AGENTS.md', 'C:\\app'), 'AGENTS.md')
  assert.equal(shortPath('/src/app-old/AGENTS.md', '/src/app'), '/src/app-old/AGENTS.md')
  assert.equal(shortPath('/home/ann/.dsh/AGENTS.md', '/src/app'), '…/.dsh/AGENTS.md')
})
