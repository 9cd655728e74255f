// Test rig only: looks at a running host from inside. dsh_probe.py mounts it.
import fs from 'node:fs'
import { randomUUID } from 'node:crypto'

export const name = 'rig-stock-probe'

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const fibers = (root) => [...root.registry.values()].flatMap((runtime) => [...runtime.fibers])

// Plugins load and unload in cascades; wait until none is on its way.
async function settle(root) {
  for (let quiet = 0; quiet < 3; await pause(2)) {
    const busy = root.loader.getTasks().length || fibers(root).some((fiber) => fiber.inertia)
    quiet = busy ? 0 : quiet + 1
  }
}

async function withAgent(root, preset, use) {
  const handle = await root.get('agents').create({
    sessionId: `session-${randomUUID()}`,
    meta: { cwd: process.cwd(), ...(preset && { agentPreset: preset }) },
    agentOptions: { provider: 'deepseek-official', model: 'deepseek-flash' },
    setup: async (ctx) => void (preset && (await root.get('agentPresets').mount(ctx, preset))),
  })
  try {
    await settle(root)
    return await use(handle.agent)
  } finally {
    await handle.dispose()
  }
}

// Every section, also those that a `complete` persona hides, and the tools on the wire.
async function assemble(root, agent, mode) {
  const prompt = root.get('systemPrompt')
  const context = { agent, scope: agent }
  const undo = agent.ctx.get('tools').presentAs(mode)
  try {
    const { tools } = await prompt.assemble(context)
    const sections = [...prompt.layers.merge(agent, (layer) => layer.sections).values()].map(
      ({ name, order, text }) => ({ name, order, text: typeof text === 'function' ? text(context) : text }))
    return { tools, sections: sections.sort((a, b) => (a.name < b.name ? -1 : 1)) }
  } finally {
    await undo()
  }
}

const look = (root, preset) =>
  withAgent(root, preset, async (agent) => ({
    native: await assemble(root, agent, 'native'),
    ptc: await assemble(root, agent, 'ptc').catch(() => null),
  }))

async function switched(root, entry, disabled) {
  await entry.update({ disabled })
  await settle(root)
}

// What the prompt holds with every row on, with an MCP server, and with each of `rows` off.
async function survey(root, { preset, rows }, report) {
  const stock = await look(root, preset)
  report({ stock })
  const forget = root.get('mcpResources')?.register('{{servers}}', {})
  await settle(root)
  report({ withServer: await look(root, preset) })
  await forget?.()
  for (const row of rows) {
    const entry = fibers(root).find((fiber) => fiber.entry?.options.id === row)?.entry
    if (!entry) continue
    report({ row, without: null }) // Stands if the host does not survive.
    await switched(root, entry, true)
    report({ row, without: await look(root, preset).catch(() => null) })
    await switched(root, entry, false)
    const again = await look(root, preset).catch(() => null)
    if (JSON.stringify(again) !== JSON.stringify(stock)) return // The next row needs a new boot.
  }
  report({ done: true })
}

// The patches of the bundles that the host ships, and 0.1.5's preset folders.
async function shipped(root, { bundles }, report) {
  const scope = `${process.argv[1].split('/node/')[0]}/node/node_modules/@deepseek-ai`
  const read = (path) => fs.readFileSync(path, 'utf8')
  for (const bundle of bundles) {
    const folder = [scope, `${scope}/dsh/node_modules/@deepseek-ai`]
      .map((parent) => `${parent}/${bundle.split('/')[1]}`).find((path) => fs.existsSync(path))
    if (!folder) continue
    const patches = [JSON.parse(read(`${folder}/package.json`)).dsh.bundle.patch].flat()
    report({ bundle, texts: patches.map((file) => read(`${folder}/${file}`)) })
  }
  for (const { id, path } of await root.get('agentPresets').list()) {
    if (path) report({ preset: id, text: read(path) })
  }
  report({ done: true })
}

// The schema of each plugin's config, as the host validates it.
async function schemas(root, { plugins }, report) {
  for (const plugin of plugins) {
    const module = await root.loader.import(plugin).catch(() => ({}))
    const schema = ((module.default ?? module).Config ?? module.Config)?.toJSON?.()
    if (schema) report({ plugin, schema })
  }
  report({ done: true })
}

// A first message in each preset, as the page sends it.
async function greet(root, { presets }, report) {
  const controller = root.get('sessionController')
  for (const agentPreset of presets) {
    const { sessionId } = await controller.create({ cwd: process.cwd(), ...(agentPreset && { agentPreset }) })
    const content = [{ type: 'text', text: 'hi' }]
    await controller.prompt({ sessionId, requestId: randomUUID(), content }, new AbortController().signal)
    const { agent } = await controller.resolveAgent(sessionId)
    while (!agent.session.snapshotEvents().some((event) => event.type === 'turn/end')) await pause(10)
    await root.get('sessions').flush(agent.session)
    report({ sessionId })
  }
  report({ done: true })
}

export function apply({ root }, config) {
  const report = (value) => fs.appendFileSync(config.output, `${JSON.stringify(value)}\n`)
  pause(0)
    .then(() => root.loader.await())
    .then(() => settle(root))
    .then(() => ({ survey, shipped, schemas, greet })[config.task](root, config, report))
    .catch((error) => report({ error: error.stack }))
    .finally(() => process.exit(0))
}
