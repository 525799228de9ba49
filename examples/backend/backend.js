// A backend with no Errand code: it signals Temporal, and replies come back on a webhook. Any Temporal SDK will do.
import { serve } from '@hono/node-server';
import { Client, Connection } from '@temporalio/client';
import { Hono } from 'hono';
import { Webhook } from 'standardwebhooks';

const { BACKEND_PORT = 8082, HOOK_SECRET } = process.env;
const { TEMPORAL_ADDRESS = '127.0.0.1:7233', TEMPORAL_TASK_QUEUE = 'errand' } = process.env;
const temporal = new Client({ connection: await Connection.connect({ address: TEMPORAL_ADDRESS }) });
const webhook = new Webhook(HOOK_SECRET);
const delivered = new Set();
const app = new Hono();

// Where an SMS provider would post each text. Its id makes a repeated delivery harmless.
app.post('/sms', async (c) => {
  const { id, from, text } = await c.req.json();
  await temporal.workflow.signalWithStart('conversation', {
    workflowId: `conversation:sms-${from}`,
    taskQueue: TEMPORAL_TASK_QUEUE,
    workflowTaskTimeout: '5s',
    signal: 'message',
    signalArgs: [{ id, text, userId: from, replyTo: { channel: 'sms', address: from } }],
  });
  return c.body(null, 202);
});

// Errand pushes each reply here until it gets a 2xx, so one may come twice.
app.post('/replies', async (c) => {
  let push;
  try {
    push = webhook.verify(await c.req.text(), c.req.header());
  } catch {
    return c.body(null, 401);
  }
  const id = c.req.header('webhook-id');
  if (!delivered.has(id)) console.log(`SMS to ${push.address}: ${push.reply.text}`);
  delivered.add(id);
  return c.body(null, 204);
});

// The API behind the assistant's one tool.
app.get('/parcels/:code', (c) => c.json({ code: c.req.param('code'), place: 'at the depot' }));

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(BACKEND_PORT) }, ({ port }) =>
  console.log(`The backend is at http://127.0.0.1:${port}`),
);
