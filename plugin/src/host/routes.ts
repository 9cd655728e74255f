// GET /api/context-doctor/NAME. `connection.fetch` puts a route behind the host's login.
import type { Language } from '../language'
import type { FaultKind } from '../report'
import type { Agent, Context } from './dsh'
import { Fault } from './fault'

/** `agent` is the one that `sessionId` names, if the query has it. */
type Handler = (query: URLSearchParams, agent: Agent | undefined) => Promise<unknown>

const STATUS: Record<FaultKind, number> = {
  input: 400,
  session: 404,
  internal: 500,
  missing: 503,
  version: 503,
  crashed: 503,
  timeout: 504,
}
const headers = { 'cache-control': 'no-store' }

export function serve(ctx: Context, name: string, handler: Handler): void {
  ctx.inject(['connection', 'sessionController'], ({ connection, sessionController }) => {
    async function agentOf(sessionId: string | null): Promise<Agent | undefined> {
      if (!sessionId) return undefined
      const { agent } = await sessionController.resolveAgent(sessionId)
      if (!agent) throw new Fault('session', 'sessionId names no session that can be opened')
      return agent
    }

    connection.fetch.register({
      path: `/api/context-doctor/${name}`,
      methods: ['GET'],
      requestBody: 'buffered',
      async fetch(request) {
        try {
          const query = new URL(request.url).searchParams
          const agent = await agentOf(query.get('sessionId'))
          return Response.json(await handler(query, agent), { headers })
        } catch (error) {
          const { kind, message } = Fault.from(error)
          return Response.json({ error: message, kind }, { status: STATUS[kind], headers })
        }
      },
    })
  })
}

export function languageOf(query: URLSearchParams): Language {
  return choice(query, 'lang', ['en', 'zh'])
}

export function wantsRefresh(query: URLSearchParams): boolean {
  return ['1', 'true'].includes(choice(query, 'refresh', ['0', '1', 'false', 'true']))
}

/** The first option is the default. */
function choice<Option extends string>(
  query: URLSearchParams,
  name: string,
  options: [Option, ...Option[]],
): Option {
  const given = query.get(name) || options[0]
  const chosen = options.find((option) => option === given)
  if (!chosen) throw new Fault('input', `${name} must be one of ${options.join(', ')}`)
  return chosen
}
