// The server half: it collects from the host, and leaves every judgement to the engine.
import z from '@deepseek-ai/schemastery'
import type { Context } from './dsh'
import { Engine } from './engine'
import { serve } from './routes'
import { snapshot } from './snapshot'

export interface Settings {
  defaultCwd?: string
  cacheTtlMs: number
  tool: boolean
}

export const name = 'context-doctor'

export const Config = z.object({
  defaultCwd: z.string().description('The directory audited when a call names no session.'),
  cacheTtlMs: z.number().min(0).default(60_000).description('How long a report is reused.'),
  tool: z.boolean().default(true).description('Offer context_audit to the model.'),
})

export function apply(ctx: Context, _config: Settings): void {
  const engine = new Engine({ callMs: 20_000 })
  ctx.effect(() => () => engine.close())
  serve(ctx, 'audit', async (_query, agent) =>
    engine.call('audit', { snapshot: agent && (await snapshot(ctx, agent)) }),
  )
}
