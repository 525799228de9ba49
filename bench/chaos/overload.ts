// What overload does to bystanders, and how soon it is refused. Run with `npx jiti bench/chaos/overload.ts [SCENE…]`.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { retryAfterMsOf } from '../../support/retry-after.js';
import { calls, says, stageApart } from '../../test/support/index.js';
import { REAL } from '../speed/dialogues.js';
import { median, percentile, printTable, spread } from '../speed/measure.js';

const SECONDS = Number(process.env.SECONDS_EACH ?? 30);
const BYSTANDERS = 5;
/** The bystanders join a crowd that has had the workers to itself for this long. */
const HEAD_START_MS = 3000;

type Fields = (place: number) => { userId?: string; assistant?: string };

/** How many conversations the crowd holds at once, and who sends its messages. */
const SCENES: Record<string, [number, Fields]> = {
  quiet: [0, () => ({})],
  'one-user': [600, () => ({ userId: 'heavy' })],
  'one-assistant': [600, (place) => ({ userId: `heavy-${place}`, assistant: 'other' })],
  'no-user': [600, () => ({})],
  steady: [300, (place) => ({ userId: `steady-${place}` })],
};

async function play(atOnce: number, fieldsOf: Fields) {
  const errand = await stageApart({ config: { assistants: { other: {} } } });
  errand.model.script(({ text, round }) => {
    const wait = REAL(text, round === 0 ? 'first' : 'final');
    return round === 0 ? calls('getOrder', { orderId: 'A-1001' }, { wait }) : says('It is packed.', { wait });
  });
  let until = Infinity;
  const tally = () => ({ overheads: [] as number[], refusals: [] as number[], inTime: 0 });
  const [crowd, bystanders] = [tally(), tally()];

  async function ask(fields: object, counts = tally()) {
    const text = `Where is A-1001? (${randomUUID()})`;
    const began = performance.now();
    const response = await errand.request(`/v1/conversations/${randomUUID()}/messages`, { text, ...fields });
    const [body, ms] = [await response.text(), performance.now() - began];
    if (response.status === 429) {
      counts.refusals.push(ms);
      return sleep(retryAfterMsOf(response.headers.get('retry-after')));
    }
    if (!response.ok) throw new Error(body);
    counts.overheads.push(ms - REAL(text, 'first') - REAL(text, 'final'));
    if (performance.now() < until) counts.inTime++;
  }
  const talk = (count: number, fields: Fields, counts: typeof crowd) =>
    spread(count, count, async (place) => {
      while (performance.now() < until) await ask(fields(place), counts);
    });

  try {
    await ask({});
    until = performance.now() + SECONDS * 1000;
    await Promise.all([
      talk(atOnce, fieldsOf, crowd),
      sleep(HEAD_START_MS).then(() => talk(BYSTANDERS, (place) => ({ userId: `light-${place}` }), bystanders)),
    ]);
  } finally {
    await errand.stop();
  }
  const times = (ms: number[]) => (ms.length > 0 ? [median(ms), percentile(ms, 0.99)].map(Math.round).join(', ') : '');
  return [
    times(bystanders.overheads),
    bystanders.refusals.length,
    crowd.inTime / SECONDS,
    times(crowd.overheads),
    crowd.refusals.length,
    times(crowd.refusals),
  ];
}

const rows = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES)) {
  const scene = SCENES[name];
  if (!scene) throw new Error(`"${name}" is not one of ${Object.keys(SCENES).join(', ')}.`);
  rows.push([name, ...(await play(...scene))]);
}
const bystanders = ["bystanders' overhead, median and p99 ms", 'refused'];
printTable(['scene', ...bystanders, "crowd's turns a second", 'overhead', 'refused', 'ms to a refusal'], rows);
