// The browser half: it draws what the routes answer.
import { followCommand } from './command'
import { followSessions } from './draft'
import type { Context } from './dsh'
import { mountGuard } from './guard'
import { followLocale } from './locale'
import { addStyles, addToComposer } from './mount'
import onDemandStyles from './on-demand/on-demand.css'
import cardStyles from './panel/cards.css'
import listStyles from './panel/lists.css'
import panelStyles from './panel/panel.css'
import stateStyles from './panel/states.css'
import { Ring } from './ring'
import ringStyles from './ring.css'
import { followSettings } from './settings'

export type { CompactGuardButtonProps } from './guard/button'
export type { ContextGuardSettingsCardProps } from './guard/card'

export const inject = ['slots', 'locale']

export function apply(ctx: Context): void {
  try {
    followLocale(ctx)
    followSessions(ctx)
    followCommand(ctx)
    followSettings(ctx)
    addStyles(ctx, ringStyles + panelStyles + listStyles + cardStyles + stateStyles)
    addStyles(ctx, onDemandStyles)
    addToComposer(ctx, 'context-doctor', 0, Ring)
    mountGuard(ctx)
  } catch (error) {
    console.error('context-doctor:', error) // Rethrowing would replace the whole page.
  }
}
