// The report as the rows of the breakdown. The parts add up to the total, and their items to them.
import type { Say } from '../../language'
import type { Carried, History, Report, Tool, Usage } from '../../report'
import { counted, shortPath } from '../format'

export interface Item {
  name: string
  tokens: number
  /** The whole of what `name` shortens, or where it comes from. */
  title?: string | null
  tag?: string
  usage?: Usage
  items?: Item[]
}

export interface Part {
  id: 'instructions' | 'skills' | 'tools' | 'mcp' | 'system' | 'later'
  name: string
  tokens: number
  count?: string
  items: Item[]
}

const byCost = (items: Item[]) => items.sort((a, b) => b.tokens - a.tokens)

const outdated = (say: Say) => say('outdated, still sent', '已过时，仍在发送')

export function partsOf(report: Report, history: History | undefined, say: Say): Part[] {
  const { instructions, skills, tools, system, later } = report.injected
  const { root } = instructions
  const usage = new Map(history?.items.map((item) => [`${item.kind} ${item.name}`, item]))
  const toolItem = ({ name, tokens, server }: Tool): Item => ({
    name: name.replace(`mcp__${server}__`, ''),
    title: name,
    tag: name === 'context_audit' ? say('this plugin', '本插件') : undefined,
    tokens,
    usage: usage.get(`tool ${name}`),
  })
  const native = tools.items.filter(({ server }) => !server)
  const parts: Part[] = [
    {
      id: 'instructions',
      name: say('Instruction chain', '指令链'),
      tokens: instructions.blockTokens,
      count: counted(say, instructions.files.length, 'file', '个文件'),
      items: instructions.files.map(({ path, tokens, superseded }) => ({
        name: shortPath(path, root),
        tag: superseded ? outdated(say) : undefined,
        title: path,
        tokens,
      })),
    },
    {
      id: 'skills',
      name: say('Skills catalog', '技能目录'),
      tokens: skills.blockTokens,
      count: counted(say, skills.items.length, 'skill', '个技能'),
      items: skills.items.map(({ name, path, source, tokens }) => ({
        name,
        title: path,
        tag: source,
        tokens,
        usage: usage.get(`skill ${name}`),
      })),
    },
    {
      id: 'tools',
      name: say('Tool schemas', '工具定义'),
      tokens: tools.schemaTokens - tools.mcp.totalTokens,
      count: counted(say, native.length, 'tool', '个工具'),
      items: native.map(toolItem),
    },
    {
      id: 'mcp',
      name: say('MCP tools', 'MCP 工具'),
      tokens: tools.mcp.totalTokens,
      count: counted(say, tools.items.length - native.length, 'tool', '个工具'),
      items: tools.mcp.servers.map(({ server, schemaTokens }) => {
        const items = byCost(tools.items.filter((tool) => tool.server === server).map(toolItem))
        const usage = history?.servers.find(({ name }) => name === server)
        const tag = counted(say, items.length, 'tool', '个工具')
        return { name: server, tag, tokens: schemaTokens, usage, items }
      }),
    },
    { id: 'system', name: say('System prompt', '系统提示词'), tokens: system.tokens, items: [] },
    {
      id: 'later',
      name: say('Added in this session', '会话中追加'),
      tokens: later.tokens,
      count: counted(say, later.items.length, 'block', '段'),
      items: later.items.map((item) => carriedItem(item, root, say)),
    },
  ]
  return parts
    .filter(({ id, tokens }) => id !== 'later' || tokens > 0)
    .map((part) => ({ ...part, items: byCost(part.items) }))
}

function carriedItem({ kind, tokens, superseded, paths }: Carried, root: string, say: Say): Item {
  const kinds = {
    instruction: say('Instructions', '指令'),
    skill: say('Skills catalog', '技能目录'),
    system: say('System prompt', '系统提示词'),
  }
  return {
    name: paths.map((path) => shortPath(path, root)).join(', ') || kinds[kind],
    tag: superseded ? outdated(say) : undefined,
    tokens,
  }
}
