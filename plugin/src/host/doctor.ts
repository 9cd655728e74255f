// The questions that the tool, the slash command and the routes ask.
import { homedir } from 'node:os'
import { basename, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { Language } from '../language'
import {
  type Card,
  type OnDemandOffer,
  type Report,
  type Section,
  type SwitchGroup,
  switchesOf,
  type Usage,
} from '../report'
import { Cache } from './cache'
import type { Settings } from './config'
import type { Agent, Context } from './dsh'
import { Engine } from './engine'
import type { OnDemand } from './on-demand'
import { onDemandState } from './on-demand/snapshot'
import { type Subject, subjectOf } from './sessions'
import { SkillLists } from './skills'
import { directoryOf, snapshot } from './snapshot'

export interface Question extends Subject {
  lang: Language
  refresh: boolean
}

interface Audit {
  report: Report
  switches: SwitchGroup[]
  cards: Card[]
  onDemand: OnDemandOffer
  sections: Section[][]
  losesText: boolean
  text: string
}

interface Scan {
  history: { regularTools: string[] }
  text: string
}

/** How long a text waits for the history. A slower scan goes on, and serves the next call. */
const HISTORY_WAIT_MS = 1500
const CHANGES = ['tools/change', 'skills/change', 'system-prompt/change']

export class Doctor {
  readonly engine = new Engine({ callMs: 20_000 })
  // A process of its own, so that a long scan of the logs delays neither the ring nor the guard.
  readonly #scanner = new Engine({ callMs: 120_000, idleMs: 300_000, background: true })
  readonly #audits: Cache<Audit>
  readonly #scans: Cache<Scan>
  readonly #skills: SkillLists
  #lastScanned = ''

  constructor(
    private readonly ctx: Context,
    private readonly settings: Settings,
    private readonly onDemand: OnDemand,
  ) {
    this.#audits = new Cache(settings.cacheTtlMs)
    this.#scans = new Cache(settings.cacheTtlMs)
    this.#skills = new SkillLists(ctx, settings.cacheTtlMs)
    for (const event of CHANGES) ctx.on(event, () => this.#audits.clear())
    ctx.effect(() => () => {
      this.engine.close()
      this.#scanner.close()
    })
  }

  /** `args` are those of `context_audit`; the engine checks them. */
  audit(question: Question, args: unknown, regularTools: string[] = []): Promise<Audit> {
    const { agent, session, lang, refresh } = question
    const params = {
      directory: this.#directory(question),
      profile: this.#profile,
      arguments: args,
      regularTools,
      lang,
    }
    // A prediction depends on files, which change without any event in the session.
    const predicted = !!agent && !agent.session.requestHeader()
    const key = [params, positionOf(question), this.onDemand.patterns]
    return this.#audits.get(key, refresh || predicted, async () =>
      this.engine.call('audit', {
        ...params,
        snapshot: agent && {
          ...(await snapshot(this.ctx, agent, this.#skills)),
          ...(await onDemandState(this.ctx, agent, this.onDemand)),
        },
        session: agent ? undefined : session?.header.id,
      }),
    )
  }

  history(question: Question, cwd = ''): Promise<Scan> {
    const { lang, refresh } = question
    const params = { cwd: resolve(this.#directory(question), cwd), profile: this.#profile, lang }
    return this.#scans.get(params, refresh, () => this.#scanner.call('history', params))
  }

  /** The history applied to the current audit, so that the figures of both agree. */
  async usage(question: Question): Promise<Usage> {
    const { history } = await this.#currentHistory(question)
    const { report, switches } = await this.audit({ ...question, refresh: false }, {})
    return this.engine.call('usage', {
      report,
      switches: switchesOf(switches),
      history,
      lang: question.lang,
    })
  }

  /** The audit's offer, without the tools that the history shows in regular use. */
  async onDemandOffer(question: Question): Promise<OnDemandOffer> {
    const { history } = await this.#currentHistory(question)
    return (await this.audit({ ...question, refresh: false }, {}, history.regularTools)).onDemand
  }

  #currentHistory(question: Question): Promise<Scan> {
    const position = String(positionOf(question))
    const refresh = question.refresh || position !== this.#lastScanned
    this.#lastScanned = position
    return this.history({ ...question, refresh })
  }

  /** A fresh audit, whose text ends with the history's facts if they come in time. */
  async explain(agent: Agent | undefined, lang: Language, args: unknown): Promise<Audit> {
    const audit = await this.audit({ ...subjectOf(agent), lang, refresh: true }, args)
    const scan = await Promise.race([
      this.history({ lang, refresh: false }, audit.report.cwd).catch(() => undefined),
      sleep(HISTORY_WAIT_MS, undefined, { ref: false }),
    ])
    return { ...audit, text: [audit.text, scan?.text].filter(Boolean).join('\n\n') }
  }

  get #profile(): string {
    return basename(fileURLToPath(this.ctx.baseUrl))
  }

  #directory({ agent, session }: Subject): string {
    if (agent) return directoryOf(this.ctx, agent)
    const fallback = this.settings.defaultCwd.replace(/^~(?=$|[\\/])/, () => homedir())
    return resolve(session?.header.cwd ?? fallback)
  }
}

/** Changes with each event in the session. */
const positionOf = ({ session }: Subject) => [session?.header.id, session?.seq]
