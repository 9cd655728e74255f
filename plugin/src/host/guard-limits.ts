// The settings that a session's limits depend on: its next model and its compaction.
import type { Agent, Compaction, Context, ModelChoice } from './dsh'
import { projection } from './projections'

export type Limits = Awaited<ReturnType<typeof limitsOf>>

export async function limitsOf(ctx: Context, agent: Agent | undefined) {
  const choice = nextModel(ctx, agent)
  // Compaction belongs to a session's preset. Without a session, `{}` asks for the stock one.
  const compaction: Compaction['config'] = agent ? compactionOf(ctx, agent) : {}
  const policy = compaction?.modelPolicies?.find(
    ({ provider, model }) => provider === choice?.provider && model === choice.model,
  )
  const { summarizationProvider: provider, summarizationModel: model } = {
    ...compaction,
    ...policy,
  }
  return {
    model: choice ? await sized(ctx, choice, agent?.options.maxTokens) : null,
    compaction: compaction ?? null,
    compactCommand: !agent || ctx.get('commands')?.find(agent, 'compact') !== undefined,
    summaryModel: provider && model ? await sized(ctx, { provider, model }) : null,
  }
}

/** A model picked in the composer counts at once, though no request has used it yet. */
function nextModel(ctx: Context, agent: Agent | undefined): ModelChoice | undefined {
  const picked = projection(ctx, agent, 'modelSelection')?.next
  return picked ?? ctx.get('agentDefaultModel')?.currentSelection()
}

function compactionOf(ctx: Context, agent: Agent): Compaction['config'] {
  const service = ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction')
  return service && (service.config ?? { auto: false }) // Another plugin's policy is unknown.
}

async function sized(ctx: Context, { provider, model }: ModelChoice, maxTokens?: number) {
  // A provider that was removed has no figures; the engine then has the session's own.
  const info = await ctx
    .get('llm')
    ?.resolveModelInfo(provider, model)
    .catch(() => undefined)
  return {
    provider,
    model,
    contextWindow: info?.context?.contextWindow ?? null,
    maxTokens: maxTokens ?? info?.defaultMaxTokens ?? null,
  }
}
