// The index of tools in the description of load_tools. The audit writes and reads the same format
// in `hosts/dsh/tools/on_demand/index.py`, and a test on the real host holds the two together.
//
//   create_goal (a hint), get_goal
//   mcp__git__*: git_add, git_commit
//   mcp__large__*: (500 tools)
import definition from '../../../../src/context_doctor/hosts/dsh/tools/on_demand/load_tools.json'
import type { ToolSchema } from '../dsh'

export const LOAD_TOOLS = definition.name

const { introduction, parameters, maxIndexCharacters, hintWords, hintCharacters } = definition
const HINTS = new Map(Object.entries(definition.hints))
const SERVER = /^mcp__.+?__(?=.)/
const ONE_WORD = /^[A-Za-z][a-z0-9]*$/

export function loader(tools: ToolSchema[]): ToolSchema {
  const description = tools.length ? `${introduction}\n${indexOf(tools)}` : introduction
  return { name: LOAD_TOOLS, description, parameters }
}

/** `mcp__git__`, or empty for a tool that is no server's. */
export const prefixOf = ({ name }: ToolSchema) => SERVER.exec(name)?.[0] ?? ''

/** Another plugin may have a tool of the same name. */
export const isOurs = (tool: ToolSchema) => tool.description.startsWith('Load tools before')

/** While it is too long, the longest line gives only its count. At last all servers share a line. */
export function indexOf(tools: ToolSchema[]): string {
  const groups = new Map<string, string[]>()
  for (const tool of tools.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const prefix = prefixOf(tool)
    if (!groups.has(prefix)) groups.set(prefix, [])
    groups.get(prefix)?.push(entry(tool, prefix))
  }
  const lines = [...groups.keys()].sort().map((prefix) => {
    const entries = groups.get(prefix) ?? []
    const text = `${prefix && `${prefix}*: `}${entries.join(', ')}`
    return { prefix, count: entries.length, text }
  })
  let excess = lines.reduce((sum, { text }) => sum + text.length, 0) - maxIndexCharacters
  const servers = lines.filter(({ prefix }) => prefix)
  const others = lines.filter(({ prefix }) => !prefix)
  const longestFirst = servers.toSorted((a, b) => b.text.length - a.text.length)
  for (const line of [...others.filter(isTooLong), ...longestFirst]) {
    if (excess <= 0) break
    const counted = countLine(line.prefix, line.count)
    excess -= line.text.length - counted.length
    line.text = counted
  }
  if (excess <= 0) return lines.map(({ text }) => text).join('\n')
  const total = servers.reduce((sum, { count }) => sum + count, 0)
  return [...others.map(({ text }) => text), countLine('mcp__', total)].join('\n')
}

const isTooLong = ({ text }: { text: string }) => text.length > maxIndexCharacters

const countLine = (prefix: string, count: number) => `${prefix}*: (${count} tools)`

function entry({ name, description }: ToolSchema, prefix: string): string {
  const short = name.slice(prefix.length)
  const hint = HINTS.get(name) ?? (ONE_WORD.test(short) ? hintOf(description) : '')
  return hint ? `${short} (${hint})` : short
}

/** The first words of the first sentence, without the characters that the format uses. */
function hintOf(description: string): string {
  const [sentence = ''] = description.slice(0, 200).split(/\.[ \n]|。/, 1)
  const words = sentence.match(/[A-Za-z0-9\u00c0-\u024f\u0370-\u052f\u3040-\ud7a3'/-]+/g) ?? []
  return words.slice(0, hintWords).join(' ').slice(0, hintCharacters).trimEnd()
}

/** The names and patterns that the index in a description lists. */
export function listedIn(description: string): string[] {
  return description
    .split('\n')
    .slice(1)
    .flatMap((line) => {
      const [, prefix = '', entries = ''] = /^(?:(\S*)\*: )?(.*)$/.exec(line) ?? []
      if (entries.startsWith('(')) return `${prefix}*`
      return entries.split(', ').map((text) => prefix + text.split(' ', 1)[0])
    })
}
