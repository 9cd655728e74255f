// What a session has loaded. It is read from the session's events alone, so that a restart, a
// resume, a fork and a compaction all keep it.
import { matcher } from '../../patterns'
import type { Session, SessionEvent, ToolSchema } from '../dsh'
import { loadedBy, namesIn } from './lookup'
import { LOAD_TOOLS, listedIn } from './tool-index'

const BACKGROUND_JOB = /(started|moved to) background job /

/** Every tool that a request of the session has carried. */
export class SentTools {
  readonly names = new Set<string>()
  loader: ToolSchema | undefined
  #next = 0
  #isListed = matcher([])
  readonly #listed = new Map<string, boolean>()

  catchUp(session: Session): this {
    for (; this.#next < session.seq; this.#next++) {
      const event = session.eventAt(this.#next)
      if (event?.type !== 'request/header') continue
      for (const tool of (event.data as { header: { tools?: ToolSchema[] } }).header.tools ?? []) {
        this.names.add(tool.name)
        if (tool.name === LOAD_TOOLS && !this.loader) {
          this.loader = tool
          this.#isListed = matcher(listedIn(tool.description))
          this.#listed.clear()
        }
      }
    }
    return this
  }

  /** The index that a session was sent records the setting that it started with. */
  isListed(name: string): boolean {
    const listed = this.#listed.get(name) ?? this.#isListed(name)
    this.#listed.set(name, listed)
    return listed
  }
}

/** The tools asked for since the model's last reply. Earlier ones are in a request's header. */
export function justAskedFor(session: Session, tools: ToolSchema[]): string[] {
  const names: string[] = []
  for (let seq = session.seq - 1; seq >= 0; seq--) {
    const event = session.eventAt(seq)
    if (!event || event.type === 'assistant/message') break
    names.push(...askedFor(event, tools))
  }
  return names
}

/** By the model, or by the host, which then tells the model to call them. */
function askedFor({ type, data }: SessionEvent, tools: ToolSchema[]): string[] {
  switch (type) {
    case 'tool/call': {
      const call = data as { name: string; arguments: string }
      if (call.name !== LOAD_TOOLS) return [call.name]
      return loadedBy(namesIn(parsed(call.arguments)) ?? [], tools)
    }
    case 'tool/result':
      return BACKGROUND_JOB.test(JSON.stringify(data)) ? ['job_kill', 'job_list', 'job_output'] : []
    case 'goal/change':
      return ['get_goal', 'update_goal']
    case 'subagent/descriptor': // A subagent that stays alive reports to its parent by message.
      return (data as { mode?: string }).mode === 'one-shot' ? [] : ['send_message']
    default:
      return []
  }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined // The host has refused this call.
  }
}
