// "Compaction reminder timing", in the host's settings.
import { type FormEvent, useId, useRef, useState } from 'react'
import { type Fallback, isRatio } from '../../advice'
import { figure } from '../format'
import { Icon } from '../icon'
import { useSay } from '../locale'
import { useRoute } from '../route'
import { saveSetting } from '../settings'
import { Scale } from './scale'
import { lastSeen, percent, useAdvice } from './session'
import { useThreshold } from './threshold'

export interface ContextGuardSettingsCardProps {
  /** 0.2.1 gives the card a `page` of its own; on 0.1.5 it folds, like the rest of its list. */
  view?: 'page'
}

export function ContextGuardSettingsCard({ view }: ContextGuardSettingsCardProps) {
  const say = useSay()
  const heading = (
    <hgroup>
      <h4>{say('Compaction reminder timing', '压缩提醒时机')}</h4>
      <p>{say('When the “Compact now” button appears.', '“立即压缩”按钮何时出现。')}</p>
    </hgroup>
  )
  const body = (
    <>
      <ThresholdForm />
      <EarlyTrigger />
    </>
  )
  return view === 'page' ? (
    <div className="cdr-settings">
      {heading}
      {body}
    </div>
  ) : (
    <div className="cdr-settings cdr-folding">
      <details>
        <summary>
          {heading}
          <Icon name="chevron" />
        </summary>
        {body}
      </details>
    </div>
  )
}

type Outcome = 'invalid' | 'saving' | 'saved' | 'refused'

function ThresholdForm() {
  const say = useSay()
  const id = useId()
  const input = useRef<HTMLInputElement>(null)
  const { ratio, problems, overridden, writable } = useThreshold()
  const [draft, setDraft] = useState<string>()
  const [outcome, setOutcome] = useState<Outcome>()

  async function save(value?: number): Promise<void> {
    if (outcome === 'saving') return
    setOutcome('saving')
    const saved = await saveSetting('thresholdRatio', value)
    setOutcome(saved ? 'saved' : 'refused')
    if (saved) setDraft(undefined)
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (draft === undefined) return
    // A Chinese keyboard types full-width digits, and its full stop for the point.
    const value = Number(draft.normalize('NFKC').replace('。', '.'))
    if (isRatio(value)) void save(value)
    else setOutcome('invalid')
  }

  function reset(): void {
    input.current?.focus() // The reset button is about to go.
    void save()
  }

  const formError = {
    invalid: say(
      'Enter a number above 0 and at most 1, such as 0.8.',
      '请输入大于 0 且不超过 1 的数字，例如 0.8。',
    ),
    refused: say(
      'DSH did not save this. Is it running, and is the value not set by another patch?',
      'DSH 未保存此值。请确认它仍在运行，且该值未被其他 patch 文件指定。',
    ),
  }[outcome as string]
  const error = formError ?? (problems[0] && say(problems[0].en, problems[0].zh))
  const hint = !writable
    ? say('This setting cannot be changed from here.', '此处无法修改该设置。')
    : (outcome === 'saved' ? say('Saved. ', '已保存。') : '') +
      say(
        `The button always appears once the context is ${percent(ratio)} full.`,
        `上下文用量达到 ${percent(ratio)} 时，按钮一定会出现。`,
      )
  return (
    <form onSubmit={submit}>
      <div className="cdr-field">
        <label htmlFor={id}>{say('Threshold ratio', '提醒比例')}</label>
        {overridden && (
          <button type="button" disabled={!writable} onClick={reset}>
            {say('Reset to default', '恢复默认')}
          </button>
        )}
      </div>
      <div className="cdr-field">
        <input
          ref={input}
          id={id}
          inputMode="decimal"
          autoComplete="off"
          value={draft ?? (problems.length ? '' : ratio)}
          disabled={!writable}
          aria-invalid={outcome === 'invalid'}
          aria-describedby={`${id}-hint`}
          onChange={({ target }) => {
            setDraft(target.value)
            setOutcome(undefined)
          }}
        />
        {/* `disabled` would drop the focus after a save. */}
        <button type="submit" aria-disabled={outcome === 'saving' || draft === undefined}>
          {say('Save', '保存')}
        </button>
      </div>
      <p id={`${id}-hint`} role="status" data-error={Boolean(error)}>
        {error ?? hint}
      </p>
    </form>
  )
}

function EarlyTrigger() {
  const say = useSay()
  const { ratio } = useThreshold()
  const { advice, failed } = useAdvice(lastSeen.sessionId)
  const fallback = useRoute<Fallback>('guard-fallback', { sessionId: lastSeen.sessionId }).value
  const window = advice?.contextWindow
  const trigger = advice?.triggerTokens ?? null
  const title = <h5>{say('Near-limit trigger', '临近上限提醒')}</h5>
  if (!window || trigger === null) {
    const share =
      failed &&
      fallback?.contextWindow &&
      percent((fallback.triggerTokens ?? 0) / fallback.contextWindow)
    return (
      <section>
        {title}
        <p>
          {share
            ? say(
                `While Context Doctor’s engine is down, the button also appears at ${share}, ahead of the first limit.`,
                `Context Doctor 的引擎未运行期间，按钮也会在 ${share} 处出现，早于最先到达的上限。`,
              )
            : say(
                'Not known yet: it needs the size of the model’s window.',
                '尚无法确定：需要知道模型的窗口大小。',
              )}
        </p>
      </section>
    )
  }
  const stock = lastSeen.sessionId
    ? ''
    : say(' This assumes DSH’s stock compaction settings.', '此处按 DSH 默认的压缩配置计算。')
  return (
    <section>
      {title}
      <p>
        {say(
          `With ${advice.model} (${figure(window)} tokens) the button also appears at ` +
            `${percent(trigger / window)}, ahead of the first limit. Long turns bring that forward.`,
          `使用 ${advice.model}（${figure(window)} token）时，按钮也会在 ${percent(trigger / window)} ` +
            '处出现，早于最先到达的上限；每轮内容越多，出现得越早。',
        )}
        {stock}
      </p>
      <Scale
        advice={advice}
        window={window}
        points={[
          ['trigger', say('Near-limit trigger', '临近上限提醒'), trigger],
          ['threshold', say('Your threshold', '你的提醒比例'), Math.round(ratio * window)],
        ]}
      />
    </section>
  )
}
