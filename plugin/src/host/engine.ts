// The Python engine, over JSON lines. It starts on the first call, and is replaced after a failure.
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
  #resolve?: (outcome: Reply | Fault) => void
  #queue: Promise<unknown> = Promise.resolve()
  #idle?: NodeJS.Timeout
  #lastId = 0
  #closed = false

  constructor(private readonly limits: Limits) {}

  /** Calls run one at a time, so a crash or timeout affects only one. Rejects with a `Fault`. */
  call<Result>(method: string, params: object): Promise<Result> {
    const answer = this.#queue.then(() => this.#askOrReplace(method, params))
    this.#queue = answer.catch(() => {}) // The caller gets the failure.
    return answer as Promise<Result>
  }

  close(): void {
    this.#closed = true
    this.#stop(unloaded())
  }

  /** A process can go bad with age, as when its files are deleted: a new one gets a second try. */
  async #askOrReplace(method: string, params: object): Promise<unknown> {
    const wasRunning = this.#child !== undefined
    try {
      return await this.#ask(method, params)
    } catch (error) {
      if (!wasRunning || Fault.from(error).kind !== 'internal') throw error
      return this.#ask(method, params)
    }
  }

  async #ask(method: string, params: object): Promise<unknown> {
    if (this.#closed) throw unloaded()
    const { callMs, idleMs } = this.limits
    const line = JSON.stringify({ id: ++this.#lastId, version: PLUGIN_VERSION, method, params })
    this.#child ??= this.#start()
    this.#child.stdin.write(`${line}\n`)

    clearTimeout(this.#idle)
    const deadline = setTimeout(() => this.#stop(timedOut(callMs / 1000)), callMs)
    const outcome = await new Promise<Reply | Fault>((resolve) => {
      this.#resolve = resolve
    })
    clearTimeout(deadline)
    if (idleMs) this.#idle = setTimeout(() => this.#stop(crashed()), idleMs).unref()

    if (outcome instanceof Fault) throw outcome
    if (!outcome.error) return outcome.result
    const { kind, message } = outcome.error
    if (kind !== 'internal' && kind !== 'version') throw new Fault(kind, message)
    const fault = kind === 'version' ? otherVersion(message) : failed(message)
    this.#stop(fault) // The next call starts whatever is installed by then.
    throw fault
  }

  #start(): EngineProcess {
    const child = launch()
    if (this.limits.background) lowerPriority(child)
    const fail = (fault: Fault) => child === this.#child && this.#stop(fault)
    let answered = false
    child.on('error', () => fail(cannotStart()))
    child.on('close', (status) => fail(answered || status === null ? crashed() : cannotStart()))
    child.stdin.on('error', () => {}) // `close` follows; without a listener this would end the host.
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (child !== this.#child || !line.startsWith('{"id":')) return // Printed by a start-up hook.
      answered = true
      try {
        this.#resolve?.(JSON.parse(line))
      } catch {
        fail(crashed())
      }
    })
    return child
  }

  #stop(fault: Fault): void {
    this.#child?.stdin.destroy()
    this.#child?.kill('SIGKILL') // Safe: it writes no files.
    this.#child = undefined
    this.#resolve?.(fault)
  }
}

const unloaded = () =>
  new Fault('crashed', 'Context Doctor was unloaded.', 'Context Doctor 已卸载。')

const crashed = () =>
  new Fault(
    'crashed',
    "Context Doctor's engine stopped. Try again.",
    'Context Doctor 的引擎已停止，请重试。',
  )

const timedOut = (seconds: number) =>
  new Fault(
    'timeout',
    `Context Doctor's engine gave no answer in ${seconds} s. Try again.`,
    `Context Doctor 的引擎在 ${seconds} 秒内没有响应，请重试。`,
  )

const failed = (exception: string) =>
  new Fault(
    'internal',
    `Context Doctor failed with ${exception}. DSH's log has the details.`,
    `Context Doctor 出错（${exception}），详情见 DSH 的日志。`,
  )

const otherVersion = (version: string) =>
  new Fault(
    'version',
    `The Context Doctor plugin is ${PLUGIN_VERSION}, but its engine is ${version}. ` +
      'Run `context-doctor install` again, then restart DSH.',
    `Context Doctor 插件的版本是 ${PLUGIN_VERSION}，引擎却是 ${version}。` +
      '请重新运行 `context-doctor install`，然后重启 DSH。',
  )
