// The plugin's live settings, through the host's settings form. Each line has its own name for it.
import { useSyncExternalStore } from 'react'
import { SETTINGS_ID } from '../advice'
import type { LiveSettings } from '../host/live-settings'
import type { Context, SettingsForm } from './dsh'

const listeners = new Set<() => void>()
let form: SettingsForm | undefined

export function followSettings(ctx: Context): void {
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

export function useSetting<Field extends keyof LiveSettings>(field: Field) {
  const state = useSyncExternalStore(subscribe, () => form?.getSnapshot())
  return {
    value: state?.value?.[field],
    loading: state?.status === 'loading',
    overridden: state?.user?.[field] !== undefined,
    writable: Boolean(state?.value && state.writable),
  }
}

/** Without a value, back to the default. 0.1.5 reports no refusal, so the result is read back. */
export async function saveSetting(field: keyof LiveSettings, value?: unknown): Promise<boolean> {
  try {
    await (value === undefined ? form?.unset(field) : form?.set(field, value))
  } catch {
    return false // The connection is down.
  }
  const state = form?.getSnapshot()
  const saved = value === undefined ? state?.user : state?.value
  return JSON.stringify(saved?.[field]) === JSON.stringify(value)
}
