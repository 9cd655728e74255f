// The server half: it collects data from the host, and the engine does the analysis.
import { thresholdOf } from '../advice'
import type { Audit } from '../report'
import { addCommand } from './command'
import { type RawConfig, readConfig } from './config'
import { Doctor, type Question } from './doctor'
import type { Context } from './dsh'
import { serveGuard } from './guard'
import { liveSettings } from './live-settings'
import { OnDemand } from './on-demand'
import { languageOf, serve, wantsRefresh } from './routes'
import type { Subject } from './sessions'
import { addTool } from './tool'

export { Config } from './config'

export const name = 'context-doctor'

export function apply(ctx: Context, config: RawConfig): void {
  const { settings, problems } = readConfig(config)
  const live = liveSettings(ctx, config)
  const onDemand = new OnDemand(() => live().onDemand)
  onDemand.listen(ctx)
  const threshold = () => thresholdOf(live().thresholdRatio)
  const allProblems = () => [...problems, ...threshold().problems, ...onDemand.problems]
  for (const { en } of allProblems()) console.error(`context-doctor: ${en}`)
  const doctor = new Doctor(ctx, settings, onDemand)
  const setLanguage = addCommand(ctx, doctor)
  if (settings.tool) addTool(ctx, doctor)

  function question(query: URLSearchParams, subject: Subject): Question {
    const lang = languageOf(query)
    if (query.has('lang')) setLanguage(lang)
    return { ...subject, lang, refresh: wantsRefresh(query) }
  }

  serve(ctx, 'audit', async (query, subject): Promise<Audit> => {
    const asked = question(query, subject)
    const args = { cwd: query.get('cwd') || undefined, detail: query.get('detail') || undefined }
    const {
      report,
      switches,
      cards,
      sections,
      losesText,
      onDemand: offer,
    } = await doctor.audit(asked, args)
    return {
      ...report,
      switches,
      cards,
      onDemand: offer,
      sections,
      losesText,
      configProblems: allProblems().map((problem) => problem[asked.lang]),
      subagent: subject.session?.header.origin === 'subagent',
    }
  })
  serve(ctx, 'history', async (query, subject) => {
    return (await doctor.history(question(query, subject), query.get('cwd') ?? '')).history
  })
  serve(ctx, 'usage', (query, subject) => doctor.usage(question(query, subject)))
  serve(ctx, 'on-demand', (query, subject) => doctor.onDemandOffer(question(query, subject)))
  serveGuard(ctx, doctor.engine, () => threshold().ratio)
}
