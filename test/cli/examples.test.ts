import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { requester } from '../support/chat.js';
import { calls, freePort, launch, ROOT, says, setting } from '../support/index.js';

const example = (path) => join(ROOT, 'examples', path);

async function world(env = {}) {
  const made = await setting({ env });
  onTestFinished(made.stop);
  const runScript = (path, args = []) => {
    const child = launch(args, { cwd: made.dir, env: made.env, script: example(path) });
    made.owned({ stop: child.kill });
    return child;
  };
  return { ...made, runScript };
}

it('runs the workshop with no model', async () => {
  const dev = (await world()).runScript('workshop/start.js', ['--port', '0']);
  const [, url, body] = await dev.printed(/curl (\S+) .* -d '(.*)'/);
  const say = async (text) => (await requester(url)('', { text })).json();

  expect((await say(JSON.parse(body).text)).text).toContain('Ticket R-1042 (tune-up, €59) is ready to collect.');
  expect((await say('How much does it cost?')).text).toContain('- wash: €18');
  expect((await say('When are you open?')).text).toContain('09:00 to 18:00');
  expect((await say('Book a wash')).missing).toEqual(['date', 'time']);
  const { buttons } = await say('tomorrow');
  expect((await say(buttons[0].payload)).kind).toBe('confirmation');
  expect((await say('yes')).text).toMatch(/at 09:00\. Your ticket is R-1043/);
  expect((await say('Which times are free tomorrow?')).text).toMatch(/: 10:30, 13:00, 15:30\.$/);
  expect((await say('Cancel booking R-1043')).kind).toBe('confirmation');
  expect((await say('yes')).text).toBe('Booking R-1043 is cancelled.');
});

it('answers a backend that only signals, on its channel', async () => {
  const env = { BACKEND_PORT: String(await freePort()), HOOK_SECRET: `whsec_${randomBytes(32).toString('base64')}` };
  const { start, runScript } = await world(env);
  start(['worker', '--config', example('backend/errand.yaml')]);
  const backend = runScript('backend/backend.js');
  const [url] = await backend.printed(/http:\S+/);

  await requester(url)('/sms', { id: 'm1', from: `+${env.BACKEND_PORT}`, text: 'Track parcel P123456' });
  const [pushed] = await backend.printed(/SMS to .*/);
  expect(pushed).toBe(`SMS to +${env.BACKEND_PORT}: Parcel P123456 is at the depot.`);
  expect((await requester(url)('/replies', { address: 'unsigned' })).status).toBe(401);
});

it("holds an agent's refund until an approver agrees", async () => {
  const { start, run, model } = await world();
  const refund = calls('refundInvoice', { invoiceId: 'INV-202' });
  model.when('charged twice', calls('listInvoices'), refund, says('Refunded.'));
  start(['worker', '--config', example('agent/errand.ts')], { env: { OPENAI_BASE_URL: model.baseUrl } });

  const { stdout } = await start(['chat', '--user', 'ada'], { input: 'I was charged twice' }).ended;
  const [, callId] = /refundInvoice waits for the approver: call (\S+)\)/.exec(stdout);
  const reply = JSON.parse((await run('approve', callId, '--by', 'finance', '--json')).stdout);
  expect(reply.calls).toMatchObject([{ tool: 'refundInvoice', status: 'ok' }]);
});

it('shows the agent example to a visitor of the page, who has no userId, with no model', async () => {
  const dev = (await world()).start(['dev', '--port', '0', '--config', example('agent/errand.ts')]);
  const [, url] = await dev.printed(/Chat and API +(\S+)/);
  const reply = await requester(url)(`/v1/conversations/${randomUUID()}/messages`, { text: 'List my invoices' });
  expect((await reply.json()).text).toMatch(/- INV-202: March hosting, €40, paid$/);
});
