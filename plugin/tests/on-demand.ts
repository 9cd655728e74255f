import assert from 'node:assert/strict'
import { test } from 'node:test'
import { withoutPattern, withPattern } from '../src/client/on-demand/selection'
import type { Agent, SessionEvent, ToolSchema } from '../src/host/dsh'
import { OnDemand } from '../src/host/on-demand'
import { answer, namesIn } from '../src/host/on-demand/lookup'
import { matches } from '../src/patterns'

const tool = (name: string): ToolSchema => ({ name, description: 'Does it.', parameters: {} })

/** Logs each request's header and a reply, as the host does. */
function session(setting: string[]) {
  const events: SessionEvent[] = []
  const log = {
    eventAt: (seq: number) => events[seq],
    get seq() {
      return events.length
    },
  }
  const [onDemand, agent] = [new OnDemand(() => setting), { session: log } as Agent]
  return (names: string[], called?: string) => {
    if (called) events.push({ type: 'tool/call', data: { name: called, arguments: '{' } })
    const whole = { sections: [], contexts: [], variables: {}, tools: names.map(tool) }
    const { tools, contexts } = onDemand.reduce(whole, agent)
    events.push({ type: 'request/header', data: { header: { tools } } })
    events.push({ type: 'assistant/message', data: {} })
    return { tools, names: tools.map(({ name }) => name), notes: contexts.map(({ text }) => text) }
  }
}

test('a star matches any text, quickly, and nothing else is special', () => {
  assert.ok(matches('a*c*', 'abc') && matches('*', '') && matches('a*a', 'aa'))
  assert.ok(!matches('a*a', 'a') && !matches('a.c', 'abc') && !matches('*b*b', 'ab'))
  assert.ok(!matches(`${'*a'.repeat(30)}*b`, 'a'.repeat(64)))
})

test('a server that starts late is announced without a change to what was sent', () => {
  const request = session(['mcp__*'])
  const first = request(['bash', 'mcp__a__get_it'])
  const second = request(['bash', 'mcp__a__get_it', 'mcp__b__put_it'])
  assert.deepEqual(second.tools, first.tools)
  assert.deepEqual(second.notes, ['More tools to load with load_tools:\nmcp__b__*: put_it'])
})

test('a loaded tool is still loaded when its server has reconnected', () => {
  const request = session(['mcp__*'])
  request(['mcp__a__x'])
  request(['mcp__a__x'], 'mcp__a__x')
  assert.deepEqual(request([]).names, ['load_tools'])
  assert.deepEqual(request(['mcp__a__x'], 'load_tools').names, ['mcp__a__x', 'load_tools'])
})

test('a tool that a subagent must answer with is never left out', () => {
  const { names } = session(['*'])(['bash', 'structured_output'])
  assert.deepEqual(names, ['structured_output', 'load_tools'])
})

test('another plugin that has a load_tools keeps it, and every tool is sent', () => {
  assert.deepEqual(session(['*'])(['bash', 'load_tools']).names, ['bash', 'load_tools'])
})

test('very many servers share one line of the index', () => {
  const names = Array.from({ length: 900 }, (_, n) => `mcp__server${n}__get_it`)
  const [loader] = session(['*'])(['job_list', ...names]).tools
  assert.deepEqual(loader?.description.split('\n').slice(1), ['job_list', 'mcp__*: (900 tools)'])
})

test('a switch spells out a wider pattern, and replaces narrower ones', () => {
  const tools = ['job_kill', 'job_list', 'mcp__a__x', 'mcp__b__x']
  assert.deepEqual(withoutPattern(['job_*', 'ralph'], 'job_kill', tools), ['ralph', 'job_list'])
  assert.deepEqual(withoutPattern(['mcp__*'], 'mcp__a__*', tools), ['mcp__b__x'])
  assert.deepEqual(withPattern(['mcp__a__x', 'ralph'], 'mcp__a__*'), ['ralph', 'mcp__a__*'])
})

const TOOLS = ['web_search', 'mcp__git__git_add', 'mcp__git__git_log', 'mcp__a__go', 'mcp__b__go']
const ask = (names: unknown) => answer(namesIn({ names }) ?? [], TOOLS.map(tool))

test('names load in the forms that models write them', () => {
  const both = 'Loaded: mcp__git__git_add, mcp__git__git_log.'
  for (const names of ['git_add, git_log', '["git_add", "git_log"]', ['git_*'], ['MCP__GIT__*']]) {
    assert.equal(ask(names), both)
  }
  assert.equal(ask(['Web_Search']), 'Loaded: web_search.')
  assert.equal(namesIn({ names: [''] }), undefined)
})

test('a name that two servers have loads neither, and shows both', () => {
  assert.deepEqual(ask(['go']).split('\n').slice(1), [
    '- mcp__a__go: Does it.',
    '- mcp__b__go: Does it.',
  ])
})

test('the name of a server lists all of its tools, and that of no server lists none', () => {
  for (const name of ['git', 'mcp__git']) {
    assert.equal(
      ask([name]),
      `"${name}" is a server. Load the tools that you need by name: mcp__git__git_add, mcp__git__git_log.`,
    )
  }
  assert.match(ask(['mcp__slack__*']), /None is similar/)
})

test('a search result gives the first line of a description, and marks a cut', () => {
  const described = (description: string) => answer(['page'], [{ ...tool('x_page'), description }])
  assert.match(described('Make a page\nErrors: 400'), /: Make a page$/)
  assert.match(described('long '.repeat(30)), /…$/)
})
