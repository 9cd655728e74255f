// What the panel shows while it waits, and when something is wrong.
import { useEffect, useState } from 'react'
import type { Say } from '../../language'
import { Icon } from '../icon'
import { useSay } from '../locale'
import type { Failure } from '../route'
import { Copyable } from './setting'

const SLOW_MS = 4000

export function useIsSlow(loading: boolean): boolean {
  const [slow, setSlow] = useState(false)
  useEffect(() => {
    setSlow(false)
    const timer = loading ? setTimeout(setSlow, SLOW_MS, true) : undefined
    return () => clearTimeout(timer)
  }, [loading])
  return slow
}

export function Notices({ texts }: { texts: (string | false | undefined)[] }) {
  return (
    <div aria-live="polite">
      {texts.map(
        (text) =>
          text && (
            <p key={text} className="cdr-notice">
              <Icon name="warning" />
              {text}
            </p>
          ),
      )}
    </div>
  )
}

export function Loading() {
  const say = useSay()
  return (
    <div className="cdr-loading" role="status" aria-label={say('Counting', '正在统计')}>
      <i />
      <i />
      <i />
      <i />
      <i />
    </div>
  )
}

interface Wording {
  title: string
  text: string
  command?: string
}

function wording({ kind, error }: Failure, say: Say): Wording {
  const command = 'context-doctor install'
  const unharmed = say('Your conversation is not affected.', '你的对话不受影响。')
  switch (kind) {
    case 'missing':
      return {
        title: say('The engine is missing', '找不到引擎'),
        text: say(
          'The counting is done by Context Doctor’s Python package, which is missing or has moved. Install it from its repository (it is not on PyPI), then run:',
          '统计由 Context Doctor 的 Python 包完成，但它不存在或已被移动。请从项目仓库安装（它不在 PyPI 上），再运行：',
        ),
        command,
      }
    case 'version':
      return {
        title: say('The plugin and its engine differ in version', '插件与引擎的版本不一致'),
        text: say('Run this again, then restart DSH:', '请重新运行下面的命令，然后重启 DSH：'),
        command,
      }
    case 'crashed':
      return { title: say('The engine stopped', '引擎已停止'), text: unharmed }
    case 'timeout':
      return {
        title: say('The engine did not answer', '引擎没有响应'),
        text:
          say(
            'It was stopped, and the next try starts a new one. ',
            '它已被停止，重试时会启动新的引擎。',
          ) + unharmed,
      }
    case 'unloaded':
      return {
        title: say('The plugin is not running in DSH', '插件未在 DSH 中运行'),
        text: say(
          'Check the row context-doctor in your profile’s cordis.patch.yml for a wrong value. DSH’s log names the cause.',
          '请检查配置文件 cordis.patch.yml 中 context-doctor 一行的值是否有误，原因见 DSH 的日志。',
        ),
      }
    case 'offline':
      return {
        title: say('DSH did not answer', 'DSH 没有响应'),
        text: say(
          'Check that it is running and that you are logged in.',
          '请确认它仍在运行，且你已登录。',
        ),
      }
    default:
      return { title: say('The audit failed', '审计失败'), text: error || unharmed }
  }
}

export function Trouble({ failure, onRetry }: { failure: Failure; onRetry(): void }) {
  const say = useSay()
  const { title, text, command } = wording(failure, say)
  return (
    <div className="cdr-trouble" role="alert">
      <h3>{title}</h3>
      <p>{text}</p>
      {command && <Copyable text={command} label={say('Copy the command', '复制命令')} />}
      <button type="button" className="cdr-button" onClick={onRetry}>
        {say('Try again', '重试')}
      </button>
    </div>
  )
}
