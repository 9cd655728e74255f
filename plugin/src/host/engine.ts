// The Python engine, over JSON lines. It starts on the first call, and again after any failure.
import { createInterface } from 'node:readline'
import type { FaultKind } from '../report'
import { Fault } from './fault'
import { cannotStart, type EngineProcess, launch, lowerPriority } from './launch'

interface Reply {
  result?: unknown
  error?: { kind: FaultKind; message: string }
}

interface Limits {
  callMs: number
  /** Without it, the process lives as long as the host. */
  idleMs?: number
  background?: boolean
}

export class Engine {
  #child?: EngineProcess
  #settle?: (outcome: Reply | Fault) => void
  #queue: Promise<unknown> = Promise.resolve()
  #idle?: NodeJS.Timeout
  #lastId = 0
  #closed = false

  constructor(private readonly limits: Limits) {}

  /** Calls take turns, so one that crashes or overruns fails alone. Rejects with a `Fault`. */
  call<Result>(method: string, params: object): Promise<Result> {
    const answer = this.#queue.then(() => this.#ask(method, params))
    this.#queue = answer.catch(() => {}) // The caller gets the failure.
    return answer as Promise<Result>
  }

  close(): void {
    this.#closed = true
    this.#stop(new Fault('crashed', 'Context Doctor was unloaded.'))
  }

  async #ask(method: string, params: object): Promise<unknown> {
    if (this.#closed) throw new Fault('crashed', 'Context Doctor was unloaded.')
    const { callMs, idleMs } = this.limits
    const line = JSON.stringify({ id: ++this.#lastId, version: PLUGIN_VERSION, method, params })
    this.#child ??= this.#start()
    this.#child.stdin.write(`${line}\n`)

    clearTimeout(this.#idle)
    const overdue = `Context Doctor's engine gave no answer in ${callMs / 1000} s. Try again.`
    const deadline = setTimeout(() => this.#stop(new Fault('timeout', overdue)), callMs)
    const outcome = await new Promise<Reply | Fault>((resolve) => {
      this.#settle = resolve
    })
    clearTimeout(deadline)
    if (idleMs) this.#idle = setTimeout(() => this.#stop(crashed()), idleMs).unref()

    if (outcome instanceof Fault) throw outcome
    if (!outcome.error) return outcome.result
    const { kind, message } = outcome.error
    if (kind === 'internal') throw new Fault(kind, `Context Doctor failed with ${message}.`)
    if (kind !== 'version') throw new Fault(kind, message)
    const mismatch = new Fault(
      kind,
      `The Context Doctor plugin is ${PLUGIN_VERSION}, but its engine is ${message}. ` +
        'Run `context-doctor install` again, then restart DSH.',
    )
    this.#stop(mismatch) // The next call meets whatever is installed by then.
    throw mismatch
  }

  #start(): EngineProcess {
    const child = launch()
    if (this.limits.background) lowerPriority(child)
    const fail = (fault: Fault) => child === this.#child && this.#stop(fault)
    let answered = false
    child.on('error', () => fail(cannotStart()))
    child.on('close', (status) => fail(answered || status === null ? crashed() : cannotStart()))
    child.stdin.on('error', () => {}) // `close` follows; unheard, this event would end the host.
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (child !== this.#child || !line.startsWith('{"id":')) return // A start-up hook's chatter.
      answered = true
      try {
        this.#settle?.(JSON.parse(line))
      } catch {
        fail(crashed())
      }
    })
    return child
  }

  #stop(fault: Fault): void {
    this.#child?.stdin.destroy()
    this.#child?.kill('SIGKILL') // It writes nothing, so there is nothing to finish.
    this.#child = undefined
    this.#settle?.(fault)
  }
}

const crashed = () => new Fault('crashed', "Context Doctor's engine stopped. Try again.")
