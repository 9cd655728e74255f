// Running the host's own /compact, exactly as if it were typed.
import { useRef, useState } from 'react'
import type { Say } from '../../language'
import type { Commands } from '../dsh'

export function useCompaction(commands: Commands, sessionId: string, say: Say) {
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState<string>()
  const started = useRef(false) // `busy` changes only with the next render.

  async function compact(): Promise<void> {
    if (started.current) return
    started.current = true
    setBusy(true)
    setFailure(await failureOf(commands, sessionId, say))
    setBusy(false)
    started.current = false
  }
  return { busy, failure, setFailure, compact }
}

async function failureOf(commands: Commands, sessionId: string, say: Say) {
  const reply = await commands.execute(sessionId, '/compact', []).catch(() => undefined)
  if (!reply?.ok) return reply?.error?.message ?? say('DSH did not answer.', 'DSH 没有响应。')
  const result = reply.value?.result
  if (!result) {
    return say(
      'This preset has no /compact. Start a new session.',
      '此预设没有 /compact 命令，请新建会话。',
    )
  }
  if (result.kind === 'error') return result.text
  if (result.sourceEventSeq !== undefined) return undefined
  return say('There is nothing to compact yet.', '目前没有可压缩的内容。')
}
