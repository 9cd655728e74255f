// What a call of load_tools loads, and what the model is told.
import { matcher } from '../../patterns'
import type { ToolSchema } from '../dsh'
import { prefixOf } from './tool-index'

const MAX_NAMES = 200
const MAX_NAME_CHARACTERS = 200
/** A pattern that matches more loads nothing: one `*` must not fill the context. */
const MAX_LOADED_BY_PATTERN = 100
const MAX_LISTED = 200
const MAX_NEAREST = 8
const SUMMARY_CHARACTERS = 80

export const USAGE = `names must be a list of 1 to ${MAX_NAMES} tool names or patterns, each of at most ${MAX_NAME_CHARACTERS} characters`

/** The host hands arguments on unchecked. Models also give a lone name, or a list as one string. */
export function namesIn(args: unknown): string[] | undefined {
  const given = [(args as { names?: unknown } | null)?.names].flat()
  if (!given.every((entry) => typeof entry === 'string')) return undefined
  const names = given
    .flatMap((entry) => entry.replace(/[[\]"]/g, '').split(','))
    .map((name) => name.trim())
    .filter(Boolean)
  const fits = names.length > 0 && names.length <= MAX_NAMES
  return fits && names.every(({ length }) => length <= MAX_NAME_CHARACTERS) ? names : undefined
}

/** The index shows a server's tools without their prefix, so that form counts if it is clear. */
function matching(name: string, tools: ToolSchema[]): ToolSchema[] {
  const exact = tools.find((tool) => tool.name === name)
  if (exact) return [exact]
  const matches = matcher([name.toLowerCase()])
  const whole = tools.filter((tool) => matches(tool.name.toLowerCase()))
  if (whole.length) return whole
  const short = tools.filter((tool) => matches(shortName(tool).toLowerCase()))
  return new Set(short.map(prefixOf)).size === 1 ? short : []
}

const shortName = (tool: ToolSchema) => tool.name.slice(prefixOf(tool).length)

/** `tools` are all of the agent's, loaded or not, so that the result never depends on the order. */
export function loadedBy(names: string[], tools: ToolSchema[]): string[] {
  return names
    .map((name) => matching(name, tools))
    .filter((found) => found.length <= MAX_LOADED_BY_PATTERN)
    .flatMap((found) => found.map((tool) => tool.name))
}

export function answer(names: string[], tools: ToolSchema[]): string {
  const loaded = [...new Set(loadedBy(names, tools))]
  const notes = [...new Set(names)].flatMap((name) => {
    const found = matching(name, tools)
    if (found.length > MAX_LOADED_BY_PATTERN) return tooMany(name, found)
    return found.length ? [] : (server(name, tools) ?? unknown(name, tools))
  })
  return [...(loaded.length ? [`Loaded: ${loaded.join(', ')}.`] : []), ...notes].join('\n\n')
}

function tooMany(pattern: string, found: ToolSchema[]): string {
  return (
    `${JSON.stringify(pattern)} matches ${found.length} tools, too many to load at once. ` +
    `Choose by name, or search with words: ${listOf(found)}.`
  )
}

function listOf(tools: ToolSchema[]): string {
  const names = tools.slice(0, MAX_LISTED).map((tool) => tool.name)
  const rest = tools.length > MAX_LISTED ? `, and ${tools.length - MAX_LISTED} more` : ''
  return names.join(', ') + rest
}

/** A server's name loads nothing, since its tools together can be most of a request. */
function server(name: string, tools: ToolSchema[]): string | undefined {
  const prefix = `mcp__${name.toLowerCase().replace(/^mcp__|__$/g, '')}__`
  const own = tools.filter((tool) => prefixOf(tool).toLowerCase() === prefix)
  if (!own.length) return undefined
  return `${JSON.stringify(name)} is a server. Load the tools that you need by name: ${listOf(own)}.`
}

function unknown(query: string, tools: ToolSchema[]): string {
  const lines = nearest(query, tools).map((tool) => `- ${tool.name}: ${summaryOf(tool)}`)
  const opening = `No tool is named ${JSON.stringify(query)}.`
  if (!lines.length) return `${opening} None is similar; try other words.`
  return [`${opening} The nearest, to load by name:`, ...lines].join('\n')
}

/** The first line alone: later ones are usage notes and error codes. */
function summaryOf({ description }: ToolSchema): string {
  const [line = ''] = description.slice(0, 400).trim().split('\n', 1)
  const characters = [...line.replace(/\s+/g, ' ').trim()]
  const cut = characters.length > SUMMARY_CHARACTERS ? '…' : ''
  return characters.slice(0, SUMMARY_CHARACTERS).join('') + cut
}

/** Shared letter pairs find a misspelt name. Shared words, rare ones most, answer a search. */
function nearest(query: string, tools: ToolSchema[]): ToolSchema[] {
  const wanted = query.toLowerCase().replace(/^mcp__/, '') // Every server's tools start so.
  const pairs = pairsOf(wanted)
  const scored = tools.map((tool) => {
    const name = tool.name.toLowerCase().replace(/^mcp__/, '')
    const forms = [name, shortName(tool).toLowerCase()]
    const likeness = Math.max(...forms.map((form) => similarity(pairs, pairsOf(form))))
    const text = tool.description.toLowerCase()
    return { tool, name, text, score: likeness > 0.5 ? 8 * likeness : 0 }
  })
  for (const word of new Set(wanted.match(/[a-z0-9]{2,}|[^\0-\x7f]{1,2}/gu))) {
    const holders = scored.filter(({ name, text }) => name.includes(word) || text.includes(word))
    const rarity = Math.log(1 + tools.length / holders.length)
    for (const holder of holders) holder.score += rarity * weight(word, holder.name)
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_NEAREST)
    .map(({ tool }) => tool)
}

/** A whole word of the name counts most, and a word of the description least. */
function weight(word: string, name: string): number {
  if (name.split(/[_-]/).includes(word)) return 2
  return name.includes(word) ? 1 : 0.5
}

const pairsOf = (text: string) =>
  new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)))

function similarity(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size)
}
