// GET /api/context-doctor/NAME. `connection.fetch` puts a route behind the host's login.
import type { Language } from '../language'
import type { FaultKind } from '../report'
import type { Context } from './dsh'
import { Fault } from './fault'
import { findSession, type Subject } from './sessions'

/** `subject` is empty if the query has no `sessionId`. */
type Handler = (query: URLSearchParams, subject: Subject) => Promise<unknown>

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
    connection.fetch.register({
      path: `/api/context-doctor/${name}`,
      methods: ['GET'],
      requestBody: 'buffered',
      async fetch(request) {
        const query = new URL(request.url).searchParams
        try {
          const id = query.get('sessionId')
          const subject = id ? await findSession(ctx, sessionController, id) : {}
          return Response.json(await handler(query, subject), { headers })
        } catch (thrown) {
          const fault = Fault.from(thrown)
          const error = fault.say(query.get('lang') === 'zh' ? 'zh' : 'en')
          return Response.json({ error, kind: fault.kind }, { status: STATUS[fault.kind], headers })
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
  if (chosen) return chosen
  const list = options.join(', ')
  throw new Fault('input', `${name} must be one of ${list}`, `${name} 必须是以下之一：${list}`)
}
