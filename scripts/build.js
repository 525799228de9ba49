// Builds dist/: the program, file for file, and the workflow bundle that workers load ready-made.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { include, exclude } = JSON.parse(readFileSync('tsconfig.build.json', 'utf8'));
const filesOf = (path) =>
  path.endsWith('.ts') ? [path] : readdirSync(path, { recursive: true }).map((file) => `${path}/${file}`);
const entryPoints = include
  .filter(existsSync)
  .flatMap(filesOf)
  .filter((file) => file.endsWith('.ts') && !exclude.some((folder) => file.startsWith(`${folder}/`)));

rmSync('dist', { recursive: true, force: true });
await build({ entryPoints, outdir: 'dist', outbase: '.', format: 'esm', platform: 'node', target: 'node20' });

if (existsSync('dist/workflows/index.js')) {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: `${process.cwd()}/dist/workflows/index.js`,
    logger: new DefaultLogger('WARN'),
  });
  writeFileSync('dist/workflow-bundle.js', code);
}
