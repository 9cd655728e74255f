// Test rig only: routes that tell the host's own use of memory from a plugin's.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

export const name = 'rig-heap'
export const inject = ['connection']

async function heldAfterCollecting() {
  setFlagsFromString('--expose-gc')
  for (let round = 0; round < 3; round++) {
    runInNewContext('gc')()
    await new Promise((resume) => setTimeout(resume, 50)) // Finalizers free more.
  }
  return { bytes: process.memoryUsage().heapUsed }
}

export function apply({ connection }) {
  for (const [route, answer] of Object.entries({ heap: heldAfterCollecting, empty: () => ({ empty: true }) })) {
    const fetch = async () => Response.json(await answer())
    connection.fetch.register({ path: `/api/rig/${route}`, methods: ['GET'], requestBody: 'buffered', fetch })
  }
}
