// Bundles the chat page into dist/page/.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export async function buildPage() {
  await build({
    absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
    entryPoints: ['index.html', 'icon.svg', 'main.ts', 'style.css'].map((file) => `gateway/page/${file}`),
    outdir: 'dist/page',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
}
