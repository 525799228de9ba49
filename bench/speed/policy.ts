// What a rule with one fact adds to a confirmed write: its request and its "yes", with and without the policy.
import { randomUUID } from 'node:crypto';
import { type Errand, stageIn } from './contestants.js';
import { REFUND } from './dialogues.js';
import { median, printTable, spread, timed, typical } from './measure.js';
import type { World } from './world.js';

const WRITES = 300;
/** A fact is read before the user is asked, and again as the call leaves. */
const READS_PER_WRITE = 2;
const RULE = {
  tools: ['refundOrder'],
  facts: { order: "$read('getOrder', {'orderId': args.orderId})" },
  require: [{ that: "facts.order.status = 'packed'", else: 'That order has left.' }],
};

async function write({ client }: Errand): Promise<void> {
  const id = randomUUID();
  await client.send(id, REFUND);
  const { calls } = await client.send(id, 'yes');
  if (calls[0]?.status !== 'ok') throw new Error(`The write ended as ${calls[0]?.status}.`);
}

export async function policy(world: World): Promise<void> {
  const [bare, ruled] = [await stageIn(world), await stageIn(world, { config: { policy: [RULE] } })];
  try {
    for (const errand of [bare, ruled]) await spread(200, 10, () => write(errand));
    // The two take turns, so that whatever else changes with time touches both alike.
    const times: [number[], number[]] = [[], []];
    for (let run = 0; run < WRITES; run++) {
      times[0].push(await timed(() => write(bare)));
      times[1].push(await timed(() => write(ruled)));
    }
    const [without, withRule] = [median(times[0]), median(times[1])];
    const api =
      READS_PER_WRITE * (await typical(WRITES, async () => (await fetch(`${world.shop.url}/orders/A-1001`)).text()));
    printTable(
      [
        'a write, median ms',
        'with one fact',
        "the API's time for the fact",
        'added, %',
        "added, the API's time aside, %",
      ],
      [[without, withRule, api, (withRule / without - 1) * 100, ((withRule - api) / without - 1) * 100]],
    );
  } finally {
    await Promise.all([bare.stop(), ruled.stop()]);
  }
}
