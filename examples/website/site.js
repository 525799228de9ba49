// A workshop's own website. It signs customers in, and asks Errand for a session in their name. The key stays here.
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import { html } from 'hono/html';

/** @param {{ gateway: string, apiKey: string, ttl?: string }} errand */
export function createSite({ gateway, apiKey, ttl = '1h' }) {
  /** By cookie. A real site has its own sign-in, and keeps the conversation's id in its own database. */
  const logins = new Map();
  const site = new Hono().use(csrf());

  // The only route that the widget needs. Who the user is comes from the cookie, never from the request's body.
  site.post('/chat-session', async (c) => {
    const login = logins.get(getCookie(c, 'login'));
    if (!login) return c.body(null, 401);
    const response = await fetch(`${gateway}/v1/sessions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${apiKey}` },
      body: JSON.stringify({ userId: login.name, conversationId: login.conversationId, ttl }),
    });
    return response.ok ? c.json(await response.json()) : c.text(await response.text(), 502);
  });

  site.post('/sign-in', async (c) => {
    const cookie = randomUUID();
    logins.set(cookie, { name: String((await c.req.parseBody()).name), conversationId: randomUUID() });
    setCookie(c, 'login', cookie, { httpOnly: true, sameSite: 'Lax' });
    return c.redirect('/');
  });

  site.post('/sign-out', (c) => {
    logins.delete(deleteCookie(c, 'login'));
    return c.redirect('/');
  });

  return site.get('/', (c) => c.html(page(gateway, logins.get(getCookie(c, 'login'))?.name)));
}

const page = (gateway, name) => html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>The bicycle workshop</title>
    <style>
      :root { color-scheme: light dark; font: 18px/1.6 Georgia, serif }
      main { max-width: 36rem; margin: 15vh auto; padding: 0 1rem }
      input, button { padding: 0.3rem 0.7rem; font: inherit }
      errand-chat { --errand-accent: light-dark(#a8431a, #ffa679); --errand-radius: 10px }
    </style>
    <script defer src="${gateway}/widget.js"></script>
  </head>
  <body>
    <main>
      <h1>The bicycle workshop</h1>
      <p>Washes, tune-ups and punctures. Ask us about a repair, or book a visit, in the chat.</p>
      ${
        name
          ? html`<form method="post" action="/sign-out">Signed in as ${name}. <button>Sign out</button></form>`
          : html`<form method="post" action="/sign-in">
              <label>Any name <input name="name" required maxlength="40"></label> <button>Sign in</button>
            </form>`
      }
    </main>
    <errand-chat session-url="/chat-session" heading="Ask the workshop"></errand-chat>
  </body>
</html>`;
