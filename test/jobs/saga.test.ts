import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { connect, temporalSettings } from '../../client/index.js';
import { chatWith } from '../support/chat.js';
import { eventually, launch, ROOT, setting } from '../support/index.js';

const example = (file) => join(ROOT, 'examples/saga', file);

it('books a room behind one confirmation, and returns the charge when the third step fails', async () => {
  const { dir, dataDir, env, start, owned, stop } = await setting({ env: { HOTEL_QUEUE: randomUUID() } });
  onTestFinished(stop);
  const hotel = launch([], { cwd: dir, env, script: example('worker.js') });
  owned({ stop: hotel.kill });
  await start(['worker', '--config', example('errand.yaml')]).printed(/task queue/);
  const client = await connect({ dataDir, temporal: temporalSettings(env) });
  owned({ stop: client.close });

  async function book(city) {
    const chat = chatWith(client);
    expect((await chat.say(`Book a room in ${city}`)).text).toContain(`Book a room in ${city} for €90?`);
    expect((await chat.say('yes')).kind).toBe('pending');
    await eventually(async () => (await chat.state()).pending.length === 0);
    return (await chat.state()).lastReply;
  }
  const [booked, failed] = await Promise.all([book('Riga'), book('Vilnius')]);
  expect(booked.text).toBe('Your room in Riga is booked. The booking is B-1001.');
  expect(failed).toMatchObject({ calls: [{ status: 'failed' }], text: expect.stringContaining('€90 was returned') });
  expect(hotel.output.stdout.match(/^(Refunded|Released).*/gm)).toEqual([
    'Refunded €90',
    'Released the room in Vilnius',
  ]);
});
