// The server half: it collects from the host, and leaves every judgement to the engine.
import z from '@deepseek-ai/schemastery'
import definition from '../../../src/context_doctor/hosts/dsh/plugin_tool.json'
import type { Language } from '../language'
import { Doctor, type Question, type Settings } from './doctor'
import type { Agent, Context } from './dsh'
import { Fault } from './fault'
import { serveGuard } from './guard'
import { type ThresholdField, thresholdSchema } from './guard-threshold'
import { languageOf, serve, wantsRefresh } from './routes'

export const name = 'context-doctor'

export const Config = z.object({
  defaultCwd: z.string().description('The directory audited when a call names no session.'),
  cacheTtlMs: z.number().min(0).default(60_000).description('How long a report is reused.'),
  thresholdRatio: thresholdSchema,
  tool: z.boolean().default(true).description('Offer context_audit to the model.'),
})

export function apply(
  ctx: Context,
  config: Settings & { tool: boolean; thresholdRatio: ThresholdField },
): void {
  const doctor = new Doctor(ctx, config)
  // Only the browser knows the user's language, and its ring asks before any command is typed.
  const languages = new WeakMap<Agent, Language>()

  function question(query: URLSearchParams, agent: Agent | undefined): Question {
    const lang = languageOf(query)
    if (agent && query.has('lang')) languages.set(agent, lang)
    return { agent, lang, refresh: wantsRefresh(query) }
  }

  serve(ctx, 'audit', async (query, agent) => {
    const args = { cwd: query.get('cwd') || null, detail: query.get('detail') || null }
    return (await doctor.audit(question(query, agent), args)).report
  })
  serve(ctx, 'history', async (query, agent) => {
    return (await doctor.history(question(query, agent), query.get('cwd') ?? '')).history
  })
  serveGuard(ctx, doctor.engine, config.thresholdRatio)
  addCommand(ctx, doctor, languages)
  if (config.tool) addTool(ctx, doctor)
}

function addCommand(ctx: Context, doctor: Doctor, languages: WeakMap<Agent, Language>): void {
  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'context-audit',
      description: 'Show what every request carries, and what to cut',
      input: { hint: '[developer]' }, // Without it, a command with an argument goes to the model.
      async handler({ agent, rawInput }) {
        try {
          const args = { detail: rawInput.trim().toLowerCase() || null }
          const { text } = await doctor.explain(agent, languages.get(agent) ?? 'en', args)
          return { kind: 'success', text }
        } catch (error) {
          return { kind: 'error', text: Fault.from(error).message }
        }
      },
    })
  })
}

function addTool(ctx: Context, doctor: Doctor): void {
  ctx.inject(['tools'], ({ tools }) => {
    tools.register<{ text: string }>({
      ...definition,
      output: {
        schema: { type: 'object' }, // Code mode prints this schema into every request.
        render: (_args, { text }) => [{ type: 'text', text }],
      },
      async execute(args, { agent }) {
        const { report, text } = await doctor.explain(agent, 'en', args)
        return { ...report, text }
      },
    })
  })
}
