import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { requester } from '../support/chat.js';
import { launch, ROOT, setting } from '../support/index.js';

it("keeps the workshop's bookings, its port and a waiting confirmation through a restart", async () => {
  const { dir: cwd, env, owned, stop } = await setting();
  onTestFinished(stop);
  async function start() {
    const dev = launch(['--port', '0'], { cwd, env, script: join(ROOT, 'examples/workshop/start.js') });
    owned({ stop: dev.kill });
    const [[, port], [, url]] = await Promise.all([
      dev.printed(/listens on port (\d+)/),
      dev.printed(/Chat and API +(\S+)/),
    ]);
    const path = `/v1/conversations/${env.TEMPORAL_TASK_QUEUE}/messages`;
    return { dev, port, say: async (text) => (await requester(url)(path, { text })).json() };
  }

  const first = await start();
  await first.say('Book a wash on 5 March 2031 at 09:00');
  expect((await first.say('yes')).text).toContain('R-1043');
  await first.say('Cancel it');
  await first.dev.kill();

  const second = await start();
  expect(second.port).toBe(first.port);
  expect((await second.say('yes')).text).toBe('Booking R-1043 is cancelled.');
}, 120_000);
