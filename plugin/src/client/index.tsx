// The browser half: it draws what the routes answer.
import type { Context } from './dsh'
import { followLocale } from './locale'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  try {
    followLocale(ctx)
  } catch (error) {
    console.error('context-doctor:', error) // Thrown on, it would replace the whole page.
  }
}
