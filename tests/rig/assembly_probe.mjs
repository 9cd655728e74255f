// Test rig only: times all other listeners of `system-prompt/assemble`, one line for each request.
import { appendFileSync } from 'node:fs'

export const name = 'rig-assembly'

export function apply(ctx, { file }) {
  async function timeTheRest(_assembly, _call, next) {
    const started = performance.now()
    const assembly = await next()
    appendFileSync(file, `${performance.now() - started}\n`)
    return assembly
  }
  ctx.on('system-prompt/assemble', timeTheRest, { prepend: true })
}
