// `thresholdRatio`, through the host's settings form. Each line offers it under its own name.
import { useSyncExternalStore } from 'react'
import { SETTINGS_ID } from '../../advice'
import type { Context, SettingsForm } from '../dsh'

const FIELD = 'thresholdRatio'
const listeners = new Set<() => void>()
let form: SettingsForm | undefined

export function followThreshold(ctx: Context): void {
  function adopt(scope: Context, found: SettingsForm): void {
    form = found
    scope.effect(() => found.subscribe(notify))
    notify()
  }
  ctx.inject(['configForms'], (scope) => adopt(scope, scope.configForms.get(SETTINGS_ID)))
  ctx.inject(['settingsScope'], (scope) =>
    adopt(scope, scope.settingsScope.bind({ namespace: SETTINGS_ID })),
  )
}

function notify(): void {
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function useThreshold() {
  const state = useSyncExternalStore(subscribe, () => form?.getSnapshot())
  return {
    ratio: state?.value?.[FIELD],
    loading: state?.status === 'loading',
    overridden: state?.user?.[FIELD] !== undefined,
    writable: Boolean(state?.value && state.writable),
  }
}

/** Without a ratio, back to the default. 0.1.5 reports no refusal, so the result is read back. */
export async function saveThreshold(ratio?: number): Promise<boolean> {
  try {
    await (ratio === undefined ? form?.unset(FIELD) : form?.set(FIELD, ratio))
  } catch {
    return false // The connection is down.
  }
  const state = form?.getSnapshot()
  return ratio === undefined ? state?.user?.[FIELD] === undefined : state?.value?.[FIELD] === ratio
}
