// A setting to apply: the file, the exact text, what else it turns off, and when it takes effect.
import { useEffect, useRef, useState } from 'react'
import type { Say } from '../../language'
import type { Switch } from '../../report'
import { figure, shortPath } from '../format'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { Name, Prose } from './lists'
import { usePanelSession } from './session'

export function Setting({ off }: { off: Switch }) {
  const say = useSay()
  const { root, started } = usePanelSession()
  return (
    <>
      <div className="cdr-snippet">
        <Copyable text={off.file} label={say('Copy the path', '复制路径')}>
          {shortPath(off.file, root)}
        </Copyable>
        <Copyable text={off.setting} label={say('Copy the setting', '复制设置')} />
      </div>
      <p>
        <Prose text={off.how} />
      </p>
      <p>{off.effect}</p>
      <p>{takesEffect(off, started, say)}</p>
    </>
  )
}

/** What a row opens to: its setting, and what that saves. */
export function TurnOff({ off }: { off: Switch }) {
  const say = useSay()
  return (
    <div className="cdr-turn-off">
      <h4>
        {say('Turn off to save', '关闭可省')} <b>{figure(off.savesTokens)}</b>
      </h4>
      <Setting off={off} />
    </div>
  )
}

/** Without a switch, the change is an edit of a file. A session keeps what it has already sent. */
export function takesEffect(off: Switch | undefined, started: boolean, say: Say): string {
  if (off?.takesEffect === 'restart') {
    return say('Takes effect once DSH has restarted.', '重启 DSH 后生效。')
  }
  if (off && off.kind !== 'skill') {
    return say('Takes effect in a new session; no restart.', '新会话起生效，无需重启。')
  }
  if (!started) return say('Takes effect with the first message.', '从首条消息起生效。')
  return say(
    'Takes effect in a new session or after /compact. Until then an edit adds tokens.',
    '新会话起或 /compact 之后生效；在此之前，修改反而会增加 token。',
  )
}

const CONFIRM_MS = 2000

interface CopyableProps {
  text: string
  label: string
  /** A shorter form to show. */
  children?: string
}

export function Copyable({ text, label, children = text }: CopyableProps) {
  const say = useSay()
  const code = useRef<HTMLElement>(null)
  const [outcome, setOutcome] = useState<'copied' | 'selected'>()
  useEffect(() => {
    const timer = outcome && setTimeout(setOutcome, CONFIRM_MS)
    return () => clearTimeout(timer)
  }, [outcome])

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setOutcome('copied')
    } catch {
      // A page served over plain HTTP from another machine has no clipboard access.
      if (code.current) getSelection()?.selectAllChildren(code.current)
      setOutcome('selected')
    }
  }

  const outcomes = { copied: say('Copied', '已复制'), selected: say('Selected', '已选中') }
  return (
    <div className="cdr-copyable">
      <code ref={code}>
        <Name text={outcome === 'selected' ? text : children} />
      </code>
      <span aria-live="polite">{outcome && outcomes[outcome]}</span>
      <button
        type="button"
        className="cdr-icon-button"
        aria-label={label}
        title={label}
        onClick={copy}
      >
        <Icon name={outcome === 'copied' ? 'check' : 'copy'} />
      </button>
    </div>
  )
}
