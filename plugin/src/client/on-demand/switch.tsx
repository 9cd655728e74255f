// The switch beside each server and tool.
import type { ReactNode } from 'react'
import type { Say } from '../../language'
import { matches } from '../../patterns'
import { useSay } from '../locale'
import { withoutPattern, withPattern } from './selection'
import { useOnDemand } from './state'

export const notInCodeMode = (say: Say) =>
  say('Loading on demand does not apply in code mode.', '按需加载不适用于代码模式。')

export const notSaved = (say: Say) =>
  say(
    'DSH did not save the setting. If a --patch file sets this plugin’s config, set onDemand in that file.',
    'DSH 未保存该设置。如果本插件的配置来自 --patch 文件，请在那个文件里设置 onDemand。',
  )

/** Above a list of rows with switches. */
export function SwitchHeading() {
  const say = useSay()
  const state = useOnDemand()
  if (!state) return null
  if (!state.applies) return <p className="cdr-note cdr-switch-heading">{notInCodeMode(say)}</p>
  return (
    <p className="cdr-note cdr-switch-heading">
      {state.refused ? notSaved(say) : say('On demand in new sessions', '新会话中按需加载')}
    </p>
  )
}

interface Props {
  name: string
  /** The row's entry in `onDemand`. Without one, the row only leaves room for a switch. */
  pattern?: string
  children: ReactNode
}

export function Switched({ name, pattern, children }: Props) {
  return (
    <div className="cdr-switched">
      {pattern && <Switch name={name} pattern={pattern} />}
      {children}
    </div>
  )
}

function Switch({ name, pattern }: { name: string; pattern: string }) {
  const say = useSay()
  const state = useOnDemand()
  if (!state) return null
  const { applies, patterns, tools, isOnDemand, writable, change } = state
  const own = tools.filter((tool) => matches(pattern, tool))
  const count = applies ? own.filter(isOnDemand).length : 0
  const on = applies && (own.length ? count === own.length : patterns.includes(pattern))
  const label = say(`Load ${name} on demand`, `按需加载 ${name}`)
  return (
    <button
      type="button"
      role="switch"
      className="cdr-switch"
      aria-checked={on}
      aria-label={label}
      title={applies ? label : notInCodeMode(say)}
      data-some={count > 0 && !on}
      disabled={!applies || !writable}
      onClick={() =>
        change(on ? withoutPattern(patterns, pattern, tools) : withPattern(patterns, pattern))
      }
    />
  )
}
