// Serves the widget, the desk and the developer's page. They hold no data, so they need no key: a page asks for one when the API does.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { etag } from 'hono/etag';

const FOR_ANY_SITE = { 'access-control-allow-origin': '*', 'cross-origin-resource-policy': 'cross-origin' };

const FILES = [
  { route: '/', file: 'index.html', type: 'text/html' },
  { route: '/widget.js', file: 'widget.js', type: 'text/javascript', headers: FOR_ANY_SITE },
  { route: '/page/main.js', file: 'main.js', type: 'text/javascript' },
  { route: '/page/style.css', file: 'style.css', type: 'text/css' },
  { route: '/desk', file: 'desk.html', type: 'text/html' },
  { route: '/page/desk.js', file: 'desk.js', type: 'text/javascript' },
  { route: '/page/desk.css', file: 'desk.css', type: 'text/css' },
  { route: '/page/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

/** Whatever a model writes, nothing is loaded from elsewhere, and no other site can frame the Confirm button. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': CONTENT_POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'cache-control': 'no-cache',
};

const { resolve } = createRequire(import.meta.url);

export function pageRoutes({ temporalUi, namespace = 'default' }: { temporalUi?: string; namespace?: string }): Hono {
  const routes = new Hono();
  for (const { route, file, type, headers } of FILES) {
    routes.get(route, compress(), etag(), async (context) => {
      const body = await readFile(resolve(`#root/dist/page/${file}`), 'utf8');
      return context.body(body, 200, { ...HEADERS, ...headers, 'content-type': `${type}; charset=utf-8` });
    });
  }
  const workflowsUrl =
    temporalUi && `${temporalUi.replace(/\/$/, '')}/namespaces/${encodeURIComponent(namespace)}/workflows`;
  return routes.get('/page/settings.json', (context) => context.json({ workflowsUrl }, 200, HEADERS));
}
