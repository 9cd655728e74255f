// The questions that the tool, the slash command and the routes ask.
import { homedir } from 'node:os'
import { basename, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { Language } from '../language'
import type { History, Report } from '../report'
import { Cache } from './cache'
import type { Agent, Context } from './dsh'
import { Engine } from './engine'
import { SkillLists } from './skills'
import { directoryOf, snapshot } from './snapshot'

export interface Settings {
  defaultCwd?: string
  cacheTtlMs: number
}

export interface Question {
  agent: Agent | undefined
  lang: Language
  refresh: boolean
}

interface Audit {
  report: Report
  text: string
}

interface Scan {
  history: History
  text: string
}

/** How long a text waits for the history. A slower scan goes on, and serves the next call. */
const PATIENCE_MS = 1500
const CHANGES = ['tools/change', 'skills/change', 'system-prompt/change']

export class Doctor {
  readonly engine = new Engine({ callMs: 20_000 })
  // A process of its own, so that a long scan of the logs delays neither the ring nor the guard.
  readonly #scanner = new Engine({ callMs: 120_000, idleMs: 300_000, background: true })
  readonly #audits: Cache<Audit>
  readonly #scans: Cache<Scan>
  readonly #skills: SkillLists

  constructor(
    private readonly ctx: Context,
    private readonly settings: Settings,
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
  audit({ agent, lang, refresh }: Question, args: unknown): Promise<Audit> {
    const params = {
      directory: this.#directory(agent),
      profile: this.#profile,
      arguments: args,
      lang,
    }
    const moment = [agent?.session.header.id, agent?.session.seq]
    return this.#audits.get([params, moment], refresh, async () =>
      this.engine.call('audit', {
        ...params,
        snapshot: agent && (await snapshot(this.ctx, agent, this.#skills)),
      }),
    )
  }

  history({ agent, lang, refresh }: Question, cwd = ''): Promise<Scan> {
    const params = { cwd: resolve(this.#directory(agent), cwd), profile: this.#profile, lang }
    return this.#scans.get(params, refresh, () => this.#scanner.call('history', params))
  }

  /** A fresh audit, whose text ends with the history's facts if they come in time. */
  async explain(agent: Agent | undefined, lang: Language, args: unknown): Promise<Audit> {
    const { report, text } = await this.audit({ agent, lang, refresh: true }, args)
    const scan = await Promise.race([
      this.history({ agent, lang, refresh: false }, report.cwd).catch(() => undefined),
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ])
    return { report, text: [text, scan?.text].filter(Boolean).join('\n\n') }
  }

  get #profile(): string {
    return basename(fileURLToPath(this.ctx.baseUrl))
  }

  #directory(agent: Agent | undefined): string {
    if (agent) return directoryOf(this.ctx, agent)
    return resolve(this.settings.defaultCwd?.replace(/^~(?=$|[\\/])/, () => homedir()) ?? '')
  }
}
