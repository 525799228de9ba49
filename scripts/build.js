// Builds dist/: the program, file for file, then the schema of errand.yaml, the chat page and the workflow bundle.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { posix, resolve, sep } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { build } from 'esbuild';
import { buildPage } from './build-page.js';

const { include, exclude } = JSON.parse(readFileSync('tsconfig.build.json', 'utf8'));
const filesOf = (path) =>
  path.endsWith('.ts')
    ? [path]
    : readdirSync(path, { recursive: true }).map((file) => posix.join(path, ...file.split(sep)));
const entryPoints = include
  .flatMap(filesOf)
  .filter((file) => file.endsWith('.ts') && !exclude.some((folder) => file.startsWith(`${folder}/`)));

rmSync('dist', { recursive: true, force: true });
const forNode = { outdir: 'dist', outbase: '.', format: 'esm', platform: 'node', target: 'node20' };
await build({ ...forNode, entryPoints });
await build({
  ...forNode,
  entryPoints: ['client/envconfig.ts'],
  bundle: true,
  // The bundled code is CommonJS, which asks for Node's modules with `require`.
  banner: { js: "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);" },
  footer: { js: `/*! @temporalio/envconfig\n${readFileSync('node_modules/@temporalio/envconfig/LICENSE', 'utf8')}*/` },
});
chmodSync('dist/cli/main.js', 0o755);

const { configJsonSchema } = await import('../dist/support/config-faults.js');
writeFileSync('dist/errand.schema.json', JSON.stringify(configJsonSchema()));

const [{ code }] = await Promise.all([
  bundleWorkflowCode({
    workflowsPath: resolve('dist/workflows/index.js'),
    logger: new DefaultLogger('WARN'),
    // The worker insists on a source map, but needs no sources in it.
    webpackConfigHook: (config) => ({
      ...config,
      devtool: 'inline-nosources-source-map',
      entry: [resolve('dist/workflows/cheap-promises.js'), ...config.entry],
    }),
  }),
  buildPage(),
]);
// Written last, so that its age tells whether the whole build is current.
writeFileSync('dist/workflow-bundle.js', code);
