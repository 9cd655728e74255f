// The guard's place in the host: a button in the composer and a card in the settings.
import { SETTINGS_ID } from '../../advice'
import type { Context } from '../dsh'
import { addStyles, addToComposer } from '../mount'
import { CompactGuardButton } from './button'
import buttonStyles from './button.css'
import { ContextGuardSettingsCard } from './card'
import cardStyles from './card.css'
import contentsStyles from './contents.css'
import scaleStyles from './scale.css'

/** Each line has one of these slots, and keys it by package or by settings namespace. */
const CARD_SLOTS = [
  { name: 'plugins.bundle.config', key: 'dsh-context-doctor' },
  { name: 'settings.plugin.item', key: SETTINGS_ID },
]

export function mountGuard(ctx: Context): void {
  addStyles(ctx, buttonStyles + scaleStyles + contentsStyles + cardStyles)
  ctx.inject(['remote', 'remote.commands'], (scope) => {
    const { commands } = scope.remote
    addToComposer(scope, 'context-doctor-guard', -10, (composer) => (
      <CompactGuardButton key={composer.sessionId} {...composer} commands={commands} />
    ))
  })
  for (const slot of CARD_SLOTS) {
    ctx.slots.inject(slot.name, () => ctx.slots.register(slot, ContextGuardSettingsCard))
  }
}
