// Bundles the widget, the desk and the developer's page into dist/page/.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const shared = {
  absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  charset: 'utf8',
  target: 'es2022',
};

/** The widget is one file, so it takes its style sheet as text. */
const cssAsText = {
  name: 'css-as-text',
  setup: (plugin) =>
    plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...shared, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: 'text' };
    }),
};

export async function buildPage() {
  await Promise.all([
    build({ ...shared, entryPoints: { widget: 'gateway/page/widget/index.ts' }, format: 'iife', plugins: [cssAsText] }),
    build({
      ...shared,
      entryPoints: [
        'index.html',
        'icon.svg',
        'main.ts',
        'style.css',
        'desk/desk.html',
        'desk/desk.ts',
        'desk/desk.css',
      ].map((file) => `gateway/page/${file}`),
      entryNames: '[name]',
      loader: { '.html': 'copy', '.svg': 'copy' },
      format: 'esm',
    }),
  ]);
}
