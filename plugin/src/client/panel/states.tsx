import type { Say } from '../../language'
import { useSay } from '../locale'
import type { Failure } from '../route'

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
        title: say('The engine is not installed', '引擎未安装'),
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
      return { title: say('The audit took too long', '审计超时'), text: unharmed }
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
      {command && <code>{command}</code>}
      <button type="button" className="cdr-button" onClick={onRetry}>
        {say('Try again', '重试')}
      </button>
    </div>
  )
}
