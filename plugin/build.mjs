// Builds both halves into the Python package. With --check, fails if the files there are stale.
import { readFile, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { build, transform } from 'esbuild'

const bundle = new URL('../src/context_doctor/hosts/dsh/bundle/', import.meta.url)
const { name, version } = JSON.parse(await readFile(new URL('package.json', bundle), 'utf8'))
const notice = '// Built from plugin/src by `npm run build`. Do not edit.'

const stylesAsText = {
  name: 'styles-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const options = { loader: 'css', minify: true, supported: { nesting: false } }
      const { code } = await transform(await readFile(path), options)
      return { contents: code, loader: 'text' }
    }),
}

const halves = {
  'index.js': {
    entryPoints: ['src/host/index.ts'],
    platform: 'node',
    format: 'esm',
    define: { PLUGIN_VERSION: JSON.stringify(version) },
    banner: { js: notice },
  },
  // The host loads a plain script, and lends it React through `require`.
  'client.js': {
    entryPoints: ['src/client/index.tsx'],
    format: 'cjs',
    minify: true,
    lineLimit: 200,
    plugins: [stylesAsText],
    banner: {
      js: `${notice}\nwindow.__ModuleLoader__.load({id:"${name}",factory(require){var module={};`,
    },
    footer: { js: 'return module.exports}})' },
  },
}

for (const [file, options] of Object.entries(halves)) {
  const { outputFiles } = await build({
    ...options,
    absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
    bundle: true,
    packages: 'external',
    target: 'es2022',
    charset: 'utf8',
    write: false,
  })
  const [{ text }] = outputFiles
  const target = new URL(file, bundle)
  if (!process.argv.includes('--check')) await writeFile(target, text)
  else if (text !== (await readFile(target, 'utf8'))) {
    console.error(`${file} is stale: run \`npm run build\` in plugin/`)
    process.exitCode = 1
  }
}
