import { afterAll, beforeAll, expect, it } from 'vitest';
import { MAX_NOTICES } from '../../protocol/names.js';
import { type BareSender, bareSender } from '../lifetime/support.js';
import { eventually, type Stage, stage } from '../support/index.js';

const NEVER = '2999-01-01T00:00:00Z';
const soon = (ms = 0) => new Date(Date.now() + ms).toISOString();

let errand: Stage;
let bare: BareSender;
beforeAll(async () => {
  errand = await stage({ config: { limits: { closeAfter: '1s' } } });
  bare = await bareSender(errand);
});
afterAll(() => errand.stop());

async function opened() {
  const chat = errand.chat();
  await chat.say('Hello');
  return {
    ...chat,
    notify: (notice) => errand.client.notify(chat.id, notice),
    notices: async () => (await errand.store.conversations.look(chat.id)).conversation.notices ?? [],
    heard: async () => (await chat.transcript()).slice(2).map(({ text }) => text),
  };
}

it.concurrent('delivers a notice at its time, under its id, and keeps the workflow open until then', async () => {
  const chat = await opened();
  const at = soon(3000);
  await chat.notify({ id: 'r1', text: 'Your visit is today.', author: 'desk', at });
  const { runId } = await bare.workflow(chat.id).describe();
  expect(await bare.replyTo(chat.id, 'r1')).toMatchObject({ text: 'Your visit is today.', author: 'desk' });
  expect((await chat.transcript()).at(-1).at).toBeGreaterThanOrEqual(Date.parse(at));
  expect((await bare.workflow(chat.id).describe()).runId).toBe(runId);
  await bare.workflow(chat.id).result();
});

it.concurrent.each(['client', 'bare signal'])('replaces and removes a notice by its id, from a %s', async (sender) => {
  const chat = await opened();
  const notify = sender === 'client' ? chat.notify : (notice) => bare.signal(chat.id, 'notify', notice);
  for (const text of ['A', 'B', 'A', '', 'C', '']) await notify({ id: 'r', text, ...(text && { at: NEVER }) });
  await notify({ id: 'kept', text: 'Old', at: NEVER });
  await notify({ id: 'kept', text: 'New', at: soon() });
  await bare.replyTo(chat.id, 'kept');
  expect([await chat.heard(), await chat.notices()]).toEqual([['New'], []]);
});

it.concurrent('delivers a repeat once, and a new notice under a used id too', async () => {
  const chat = await opened();
  const first = { id: 'r', text: 'Take your pill.', at: soon() };
  await chat.notify(first);
  await bare.replyTo(chat.id, 'r');
  await chat.notify(first);
  await chat.notify({ id: 'r', text: 'Take another.', at: soon() });
  await eventually(async () => (await chat.notices()).length === 0);
  expect(await chat.heard()).toEqual(['Take your pill.', 'Take another.']);
});

it.concurrent('delivers a notice whose id a message has taken meanwhile', async () => {
  const chat = await opened();
  const at = soon(3000);
  await chat.notify({ id: '17', text: 'Your visit is today.', at });
  await bare.signal(chat.id, 'message', { id: '17', text: 'Hello' });
  await eventually(async () => (await chat.notices()).length === 0);
  expect((await chat.heard()).filter((text) => text === 'Your visit is today.')).toHaveLength(1);
});

it.concurrent('delivers a notice after a terminate', async () => {
  const chat = await opened();
  await chat.notify({ id: 'r', text: 'Still here.', at: soon(2000) });
  await bare
    .workflow(chat.id)
    .terminate()
    .catch(() => {});
  await bare.replyTo(chat.id, 'r');
  expect(await chat.heard()).toEqual(['Still here.']);
});

it.concurrent('refuses a time with no zone, and a notice past the limit', async () => {
  const chat = await opened();
  await expect(chat.notify({ text: 'x', at: '2999-01-01T00:00:00' })).rejects.toThrow(/zone/);
  for (let n = 0; n < MAX_NOTICES; n++) await chat.notify({ id: `r${n}`, text: 'x', at: '2999-01-01 02:00:00+02:00' });
  await expect(chat.notify({ text: 'x', at: NEVER })).rejects.toMatchObject({ code: 'too_many' });
  await chat.notify({ id: 'r0', text: 'A replacement still fits.', at: NEVER });
  expect(await chat.notices()).toHaveLength(MAX_NOTICES);
});

it('keeps a conversation with a notice past the retention', async () => {
  const chat = await opened();
  await chat.notify({ text: 'x', at: NEVER });
  await errand.store.prune({ now: Date.now() + 60_000, retention: 1 });
  expect(await chat.notices()).toHaveLength(1);
});
