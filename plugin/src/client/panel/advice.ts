// The audit's suggestions and the history's, as one list.
import type { Say } from '../../language'
import type { History, Report, Suggestion } from '../../report'

export type Advice = Suggestion & { how?: string; setting?: string }

const SEVERITIES = ['high', 'medium', 'low']

const worstFirst = (a: Advice, b: Advice) =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || b.savesTokens - a.savesTokens

export function adviceOf(report: Report, history: History | undefined, say: Say): Advice[] {
  const titles = {
    'unused-server': say('An MCP server is never called', '从未调用的 MCP 服务器'),
    'unused-skill': say('A skill is never loaded', '从未加载的技能'),
    'unused-tools': say('Tools are never called', '从未调用的工具'),
  }
  const unused = history?.suggestions ?? []
  const idleServers = report.injected.tools.mcp.servers.filter(({ server }) =>
    unused.some(({ rule, names }) => rule === 'unused-server' && names.includes(server)),
  )
  // A server that is both large and never called has one remedy, and saves only once.
  const repeats = ({ rule, text, savesTokens }: Suggestion) =>
    rule === 'server-size' &&
    idleServers.some(
      (idle) => idle.savesTokens === savesTokens && text.includes(` ${idle.server} `),
    )
  return [
    ...report.suggestions.filter((each) => !repeats(each)),
    ...unused.map((each) => ({ ...each, title: titles[each.rule], path: each.file })),
  ].sort(worstFirst)
}
