// Bundles the app in the current folder: src/bin.ts becomes dist/main.js.
import { cp, readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';

const root = JSON.parse(await readFile(new URL('../package.json', import.meta.url), 'utf8'));
const app = JSON.parse(await readFile('package.json', 'utf8'));

const holds = (name) => app.name === `@accession/${name}` || `@accession/${name}` in app.dependencies;

// A worker is started by its file's name, so it cannot be part of another file.
const workers = {
  ...(holds('catalogue') && { 'oxigraph-worker': '../../packages/catalogue/src/oxigraph/oxigraph-worker.js' }),
  ...(holds('export-generator') && { 'dump-worker': '../export-generator/src/dumps/dump-worker.ts' }),
  ...(holds('search') && { 'search-worker': '../../packages/search/src/following/search-worker.ts' }),
  ...(holds('cli') && { 'dashboard-worker': 'src/serving/dashboard-worker.ts' }),
};

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: { main: 'src/bin.ts', ...workers },
  outdir: 'dist',
  bundle: true,
  // Each dynamic import becomes a file of its own, so a run loads only the adapters that it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // Native and WebAssembly modules cannot be bundled. They are the root package's only dependencies.
  // ssh2 asks for the other two, and does without them.
  external: [...Object.keys(root.dependencies), 'cpu-features', '*.node'],
  banner: {
    js: "import { createRequire as bundledRequire } from 'node:module'; const require = bundledRequire(import.meta.url);",
  },
  logLevel: 'warning',
});

// The browser asks for these by name.
if (holds('dashboard')) {
  await cp('../dashboard/src/assets', 'dist/assets', { recursive: true });
}
