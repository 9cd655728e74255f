import { useSyncExternalStore } from 'react'
import { type Language, type Say, speaker } from '../language'
import type { Context } from './dsh'

let locale: Context['locale']

export function followLocale(ctx: Context): void {
  locale = ctx.locale
}

const subscribe = (listener: () => void) => locale.subscribe(listener)
const current = (): Language => (/^zh\b/i.test(locale.getSnapshot().active) ? 'zh' : 'en')

export const useLanguage = (): Language => useSyncExternalStore(subscribe, current)

export const useSay = (): Say => speaker(useLanguage())
