// The report as rows. The parts add up to the total, and have the same names as in the terminal.
import type { Say } from '../../language'
import {
  type Audit,
  type Carried,
  type Section,
  type Server,
  type Switch,
  switchesOf,
  type Tool,
  type Uses,
} from '../../report'
import { counted, figure, shortPath } from '../format'

export interface Item {
  name: string
  tokens: number
  /** Left out of the request until they are loaded. */
  onDemandTokens?: number
  /** The whole of what `name` shortens, or where it comes from. */
  title?: string | null
  tag?: string
  /** What kind of thing it is, for a list that mixes kinds. */
  kind?: string
  warning?: string
  /** It comes with the host. */
  stock?: boolean
  uses?: Uses
  off?: Switch
  /** Its entry in `onDemand`. */
  pattern?: string
  items?: Item[]
}

export interface Part {
  id: 'system' | 'tools' | 'mcp' | 'instructions' | 'skills' | 'later'
  name: string
  tokens: number
  count?: string
  items: Item[]
}

const byCost = (items: Item[]) =>
  items.toSorted((a, b) => b.tokens - a.tokens || (b.onDemandTokens ?? 0) - (a.onDemandTokens ?? 0))

/** What the user added, most tokens first. */
export function heaviestOf(parts: Part[]): Item[] {
  return byCost(parts.flatMap(({ items }) => items).filter(({ stock, tokens }) => !stock && tokens))
}

const onDemandTag = (tokens: number, say: Say) =>
  say(`${figure(tokens)} tokens on demand`, `按需 ${figure(tokens)} token`)

function toolTag(name: string, onDemandTokens: number | undefined, say: Say): string | undefined {
  if (onDemandTokens) return onDemandTag(onDemandTokens, say)
  return ['context_audit', 'load_tools'].includes(name) ? say('this plugin', '本插件') : undefined
}

/** "31 tools", or "31 tools, 23 on demand". */
function toolCount(tools: Tool[], say: Say): string {
  const waiting = tools.filter(({ onDemandTokens }) => onDemandTokens).length
  const note = say(`, ${figure(waiting)} on demand`, `，${figure(waiting)} 个按需`)
  return counted(say, tools.length, 'tool', '个工具') + (waiting ? note : '')
}

export function partsOf(report: Audit, usage: Uses[], say: Say): Part[] {
  const { instructions, skills, tools, system, later } = report.injected
  const { root } = instructions
  const uses = new Map(usage.map((item) => [`${item.kind} ${item.name}`, item]))
  const switches = new Map(
    switchesOf(report.switches).flatMap((off) =>
      off.names.map((name) => [`${off.kind} ${name}`, off]),
    ),
  )
  const about = (kind: Switch['kind'], name: string) => ({
    uses: uses.get(`${kind} ${name}`),
    off: switches.get(`${kind} ${name}`),
  })
  const outdated = say('outdated, still sent', '已过时，仍在发送')
  const toolsOf = Map.groupBy(tools.items, ({ server }) => server ?? null)
  const native = toolsOf.get(null) ?? []

  const toolItem = ({ name, tokens, server, stock, onDemandTokens }: Tool): Item => ({
    name: name.replace(`mcp__${server}__`, ''),
    title: name,
    tag: toolTag(name, onDemandTokens, say),
    pattern: name === 'load_tools' ? undefined : name,
    kind: say('tool', '工具'),
    tokens,
    onDemandTokens,
    stock,
    ...about('tool', name),
  })
  const serverItem = ({ server, schemaTokens, turnedOff }: Server): Item => {
    const items = byCost((toolsOf.get(server) ?? []).map(toolItem))
    const empty = items.length ? undefined : say('offers no tools', '未提供任何工具')
    const warning = turnedOff ? say('turned off since this request', '此次请求之后已关闭') : empty
    const onDemandTokens = items.reduce((sum, item) => sum + (item.onDemandTokens ?? 0), 0)
    const tags = [
      items.length && counted(say, items.length, 'tool', '个工具'),
      onDemandTokens && onDemandTag(onDemandTokens, say),
    ]
    const row = {
      name: server,
      tag: tags.filter(Boolean).join(say(', ', '，')),
      onDemandTokens,
      kind: 'MCP',
      warning,
      tokens: schemaTokens,
      pattern: `mcp__${server}__*`,
    }
    return { ...row, items, ...about('server', server) }
  }
  const kinds: Record<Section['kind'], string> = {
    reference: say('reference', '参考资料'),
    mixed: say('mixed', '混合'),
    rules: say('rules', '规则'),
  }
  const sectionItem = ({ heading, line, tokens, kind }: Section): Item => ({
    name: heading || say('(before the first heading)', '（第一个标题之前）'),
    tag: say(`${kinds[kind]}, line ${line}`, `${kinds[kind]}，第 ${line} 行`),
    tokens,
  })
  const sectionItems = (sections: Section[] = []) =>
    sections.length > 1 ? byCost(sections.map(sectionItem)) : []
  const names: Record<Carried['kind'], string> = {
    instruction: say('Instructions', '指令链'),
    skill: say('Skill catalog', '技能目录'),
    system: say('System prompt', '系统提示词'),
    plugin: say('Plugin', '插件'),
  }

  const parts: Part[] = [
    {
      id: 'system',
      name: names.system,
      tokens: system.tokens,
      items: system.items.map(({ path, name, tokens }) => ({
        name: name ?? shortPath(path ?? '', root),
        title: path,
        kind: say('system prompt', '系统提示词'),
        tokens,
      })),
    },
    {
      id: 'tools',
      name: say('Host tools', '宿主工具'),
      tokens: tools.schemaTokens - tools.mcp.totalTokens,
      count: toolCount(native, say),
      items: native.map(toolItem),
    },
    {
      id: 'mcp',
      name: say('MCP tools', 'MCP 工具'),
      tokens: tools.mcp.totalTokens,
      count: toolCount(
        tools.items.filter(({ server }) => server),
        say,
      ),
      items: tools.mcp.servers.map(serverItem),
    },
    {
      id: 'instructions',
      name: names.instruction,
      tokens: instructions.blockTokens,
      count: counted(say, instructions.files.length, 'file', '个文件'),
      items: instructions.files.map(({ path, tokens, superseded }, position) => ({
        name: shortPath(path, root),
        warning: superseded ? outdated : undefined,
        title: path,
        tokens,
        items: sectionItems(report.sections[position]),
      })),
    },
    {
      id: 'skills',
      name: names.skill,
      tokens: skills.blockTokens,
      count: counted(say, skills.items.length, 'skill', '个技能'),
      items: skills.items.map(({ name, path, tokens, stock }) => ({
        name,
        title: path,
        kind: say('skill', '技能'),
        tokens,
        stock,
        ...about('skill', name),
      })),
    },
    {
      id: 'later',
      name: say('Added later', '会话中追加'),
      tokens: later.tokens,
      count: counted(say, later.items.length, 'block', '段'),
      items: later.items.map(({ kind, name, tokens, superseded, paths }) => ({
        name: paths.map((path) => shortPath(path, root)).join(', ') || name || names[kind],
        kind: superseded ? undefined : say('added later', '会话中追加'),
        warning: superseded ? outdated : undefined,
        tokens,
      })),
    },
  ]
  return parts
    .filter(({ tokens, items }) => tokens > 0 || items.length > 0)
    .map((part) => ({ ...part, items: byCost(part.items) }))
}
