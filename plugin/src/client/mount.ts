// Putting things on the host's page. The host takes them off again when the plugin unloads.
import type { ComponentType } from 'react'
import type { ComposerProps, Context } from './dsh'

export function addStyles(ctx: Context, css: string): void {
  ctx.effect(() => {
    const style = document.head.appendChild(document.createElement('style'))
    style.textContent = css
    return () => style.remove()
  })
}

/** Before the model picker and the send button; a lower `order` is further left. */
export function addToComposer(
  ctx: Context,
  id: string,
  order: number,
  component: ComponentType<ComposerProps>,
): void {
  const name = 'conversation.input.right'
  ctx.slots.inject(name, () => ctx.slots.register({ name, id, order }, component))
}
