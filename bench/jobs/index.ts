// Times many calls that run at once: npx jiti bench/jobs/index.ts. Half are the team's workflows, and half are polled.
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { workflowIdOf } from '../../protocol/names.js';
import type { Pending } from '../../protocol/reply.js';
import { startTeam, tripTool } from '../../test/jobs/team.js';
import { calls, eventually, stageApart } from '../../test/support/index.js';
import { median, spread, timed } from '../speed/measure.js';
import { startWorld } from '../speed/world.js';

const POLL_S = 30;
const PATIENCE_MS = 3_600_000;
const SAMPLES = 10;
/** A turn that begins a job waits 2 s for a quick end, so this many at once can begin 50 a second. */
const AT_ONCE = 100;

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

const secondsOf = async (work: () => Promise<unknown>) => (await timed(work)) / 1000;

const idOf = (index: number) => `job-${index}`;

const report = (what: string, figure: string) => console.log(`${what.padEnd(52)} ${figure}`);

const summaryOf = (seconds: number[]) =>
  `median ${median(seconds).toFixed(2)} s, slowest ${Math.max(...seconds).toFixed(2)} s`;

async function bench({ calls: total, idle }: { calls: number; idle: number }): Promise<void> {
  const world = await startWorld();
  const { model, shop, temporal } = world;
  const team = await startTeam(world.address);
  const finish = { poll: `${POLL_S}s`, ok: "result.state = 'done'", within: '1d' };
  const config = {
    tools: [{ openapi: './shop.json', baseUrl: shop.url }, tripTool(team.taskQueue)],
    overrides: { placeOrder: { confirm: 'none', finish }, bookTrip: { confirm: 'none' } },
  };
  const errand = await stageApart({ model, shop, config });
  const { client, store } = errand;

  let [polls, state] = [0, 'running'];
  shop.on('placeOrder', { status: 202, body: '', headers: { location: '/orders/job' } });
  shop.on('getOrder', () => ({ body: { state, poll: ++polls } }));
  model.script(({ text, round }) => {
    if (round > 0 || text === 'Hello') return undefined;
    return text.startsWith('Fly')
      ? calls('bookTrip', { city: 'Riga' })
      : calls('placeOrder', { product: 'bell', quantity: 1 });
  });

  try {
    const ids = Array.from({ length: total }, (_, index) => idOf(index));
    const running: (Pending & { id: string })[] = [];
    const begun = await secondsOf(() =>
      spread(total, AT_ONCE, async (index) => {
        const id = idOf(index);
        const message = { id: 'first', text: index % 2 ? 'Buy 1 bell' : 'Fly to Riga' };
        // A busy Temporal can miss the client's deadline, and then the message is sent again under its id.
        const [call] = (await eventually(() => client.send(id, message), 120_000)).pending;
        if (call?.waitingFor !== 'job') throw new Error(`The call of ${id} is not running.`);
        running.push({ ...call, id });
      }),
    );
    report(`Beginning ${total} calls, each in its own conversation`, `${begun.toFixed(1)} s`);

    const polled = temporal.workflow.getHandle(workflowIdOf(idOf(1)));
    await sleep(1000);
    const [pollsBefore, { historyLength }] = [polls, await polled.describe()];
    await sleep(idle * 1000);
    report(`Polls in ${idle} s, with poll: ${POLL_S}s`, String(polls - pollsBefore));
    report(
      "Events that they added to one conversation's history",
      String((await polled.describe()).historyLength - historyLength),
    );

    const turns: number[] = [];
    for (let n = 0; n < SAMPLES; n++) turns.push(await secondsOf(() => client.send(`other-${n}`, 'Hello')));
    report('A turn of another conversation meanwhile', summaryOf(turns));

    const hasEnded = async (id: string) => (await client.state(id))?.pending.length === 0;
    const trips = running.filter(({ workflowId }) => workflowId);
    const ends: number[] = [];
    for (const trip of trips.splice(0, SAMPLES)) {
      await team.end(trip);
      ends.push(await secondsOf(() => eventually(() => hasEnded(trip.id), PATIENCE_MS)));
    }
    report("From one workflow's end to its reply", summaryOf(ends));

    state = 'done';
    const ended = await secondsOf(async () => {
      await spread(trips.length, AT_ONCE, (index) => eventually(() => team.end(trips[index] ?? {}).then(() => true)));
      for (const id of ids) await eventually(() => hasEnded(id), PATIENCE_MS);
    });
    report('Ending all the rest, with the wait for their next poll', `${ended.toFixed(1)} s`);

    let right = 0;
    for (const { id, callId } of running) {
      const statuses: string[] = [];
      for await (const { reply } of store.turns.all(id)) {
        statuses.push(...reply.calls.flatMap((call) => (call.callId === callId ? call.status : [])));
      }
      if (statuses.join() === 'ok') right++;
    }
    report('Calls reported `ok` exactly once', `${right} of ${total}`);
    if (right < total) process.exitCode = 1;
  } finally {
    await errand.stop();
    await team.stop();
    await world.stop();
  }
}

await new Command('npx jiti bench/jobs/index.ts')
  .option('--calls <n>', 'how many run at once, at least 2', count, 10_000)
  .option('--idle <seconds>', 'how long they are left running', count, 60)
  .action(bench)
  .parseAsync();
