// Running the host's own /compact, exactly as if it were typed.
import { useEffect, useRef, useState } from 'react'
import { COMPACTION_STATE } from '../../advice'
import type { Say } from '../../language'
import type { Commands } from '../dsh'
import { useSay } from '../locale'
import type { SessionProps } from './session'

/** The host's state, plus what only this tab knows: a click on its way, or one that went nowhere. */
export function useCompaction(commands: Commands, session: SessionProps) {
  const say = useSay()
  const state = session.useProjection(COMPACTION_STATE)
  const running = session.useSession(({ running }) => running)
  const [pending, setPending] = useState(false)
  const [notStarted, setNotStarted] = useState<string>()
  const clicked = useRef(false) // `pending` changes only with the next render.
  useEffect(() => {
    if (running || state === 'running') setNotStarted(undefined)
  }, [running, state])

  async function compact(): Promise<void> {
    if (clicked.current) return
    clicked.current = true
    setPending(true)
    setNotStarted(await run(commands, session.sessionId, say))
    setPending(false)
    clicked.current = false
  }

  const failed = say(
    'The compaction failed; the chat shows why. Try again, or continue in a new session.',
    '压缩失败，原因见对话。请重试，或新建会话继续。',
  )
  return {
    pending,
    busy: pending || state === 'running',
    done: state === 'done',
    failure: notStarted ?? (state === 'failed' ? failed : undefined),
    compact,
  }
}

/** Why no compaction started. An error result is left to the host's state: it may mean "busy". */
async function run(commands: Commands, sessionId: string, say: Say): Promise<string | undefined> {
  const reply = await commands.execute(sessionId, '/compact', []).catch(() => undefined)
  if (!reply?.ok) return say('DSH could not run /compact.', 'DSH 未能运行 /compact。')
  const result = reply.value?.result
  if (!result) {
    return say(
      'This preset has no /compact. Start a new session.',
      '此预设没有 /compact 命令，请新建会话。',
    )
  }
  if (result.kind === 'error' || result.sourceEventSeq !== undefined) return undefined
  return say('There is nothing to compact yet.', '目前没有可压缩的内容。')
}
