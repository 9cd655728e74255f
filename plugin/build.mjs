// Builds the plugin's two halves and the HTML page's assets into the Python package.
// With --check, fails if the files there are stale.
import { readFile, writeFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { build, transform } from 'esbuild'

const bundle = new URL('../src/context_doctor/hosts/dsh/bundle/', import.meta.url)
const page = new URL('../src/context_doctor/output/html/', import.meta.url)
const { name, version } = JSON.parse(await readFile(new URL('package.json', bundle), 'utf8'))
const notice = '// Built from plugin/src by `npm run build`. Do not edit.'

const stylesAsText = {
  name: 'styles-as-text',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: 'css', minify: true })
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
    inject: ['src/client/jsx.ts'],
    tsconfigRaw: {
      compilerOptions: {
        strict: true,
        jsx: 'react',
        jsxFactory: 'jsxElement',
        jsxFragmentFactory: 'jsxFragment',
      },
    },
    banner: {
      js: `${notice}\nwindow.__ModuleLoader__.load({id:"${name}",factory(require){var module={};`,
    },
    footer: { js: 'return module.exports}})' },
  },
}

// The page carries a copy of the layout library, so it carries its licence too.
const licence = await readFile(
  new URL('node_modules/d3-hierarchy/LICENSE', import.meta.url),
  'utf8',
)
const small = { minify: true, lineLimit: 200 }
const styles = {
  ...small,
  supported: { nesting: false },
  banner: { css: `/*${notice.slice(2)} */` },
}
const assets = {
  'page.css': { ...styles, entryPoints: ['src/page/page.css'] },
  'map.css': { ...styles, entryPoints: ['src/page/map.css'] },
  'map.js': {
    ...small,
    entryPoints: ['src/page/index.ts'],
    format: 'iife',
    packages: 'bundle',
    banner: { js: `${notice}\n/*! Includes d3-hierarchy, under the ISC licence:\n\n${licence}*/` },
  },
}

const outputs = [
  ...Object.entries(halves).map((entry) => [bundle, ...entry]),
  ...Object.entries(assets).map((entry) => [page, ...entry]),
]
for (const [folder, file, options] of outputs) {
  const { outputFiles } = await build({
    packages: 'external',
    ...options,
    absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
    bundle: true,
    target: 'es2022',
    charset: 'utf8',
    write: false,
  })
  const [{ text }] = outputFiles
  const target = new URL(file, folder)
  if (!process.argv.includes('--check')) await writeFile(target, text)
  else if (text !== (await readFile(target, 'utf8'))) {
    console.error(`${file} is stale: run \`npm run build\` in plugin/`)
    process.exitCode = 1
  }
}
