// How long a cancel takes to stop a model call, and another worker to finish the turn of one that was killed.
// Run with `npx jiti bench/chaos/limits.ts`. Exits with 1 if a limit was missed.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { bareSender, heldOrder, hold } from '../../test/lifetime/support.js';
import { eventually, respond, says, serve, stageApart } from '../../test/support/index.js';

/** Pauses before the hit, spread over the period in which heartbeats and workflow tasks are renewed. */
const AFTER_MS = [0, 800, 1600];

const SLOW_TO_PASS = 'The guardrail stalls on this, once.';
let stalled = false;
const guardrail = await serve((_request, response, body) => {
  if (stalled || !body.includes(SLOW_TO_PASS)) respond(response, 200, { allow: true });
  else stalled = true;
});
const errand = await stageApart({ config: { guardrails: { output: [{ url: guardrail.url, timeout: '1m' }] } } });
errand.owned(guardrail);
const bare = await bareSender(errand);
let { worker } = errand;

type Send = (id: string, message: { id: string; text: string }) => Promise<unknown>;
const overHttp: Send = (id, message) =>
  errand.request(`/v1/conversations/${id}/messages`, message, { prefer: 'respond-async' });
const bySignal: Send = (id, message) => bare.signal(id, 'message', message);

/** Each of these leaves a new conversation in the middle of the turn of message `m`. */
const inModelCall = (send: Send) => async (id: string) => {
  errand.model.reset();
  // Once the worker has seen the model answer, the call is a local activity, which a bare signal has to wait for.
  await errand.chat().say('Hello');
  errand.model.reset();
  errand.model.next(says('Too late.', { wait: hold().wait }));
  await send(id, { id: 'm', text: 'Hello' });
  await eventually(() => errand.model.requests.length > 0);
};
async function inWrite(id: string) {
  const order = heldOrder(errand, id);
  await errand.chat({}, id).say(`Buy ${id}`);
  await overHttp(id, { id: 'm', text: 'yes' });
  await order.arrived();
}
async function inCommit(id: string) {
  errand.model.next(says(SLOW_TO_PASS));
  stalled = false;
  await bySignal(id, { id: 'm', text: 'Hello' });
  await eventually(() => stalled);
}

type Hit = (id: string, afterMs: number, begin: (id: string) => Promise<void>) => Promise<number>;

const cancelled =
  (cancel: (id: string) => Promise<unknown>): Hit =>
  async (id, afterMs, begin) => {
    await begin(id);
    await sleep(afterMs);
    const [seconds] = await Promise.all([timed(() => eventually(() => errand.model.abandoned > 0)), cancel(id)]);
    await bare.replyTo(id, 'm');
    return seconds;
  };
const cancelOverHttp = cancelled((id) => errand.request(`/v1/conversations/${id}/cancel`, {}));
const cancelBySignal = cancelled((id) => bare.signal(id, 'cancel', {}));

/** The second worker starts once the turn has begun, so that the first is sure to have it. */
const killed: Hit = async (id, afterMs, begin) => {
  await begin(id);
  const doomed = worker;
  worker = await errand.startWorker();
  await sleep(afterMs);
  return timed(() => doomed.kill('SIGKILL').then(() => bare.replyTo(id, 'm')));
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

const CASES = [
  ['cancel over HTTP', 1, cancelOverHttp, inModelCall(overHttp)],
  ['cancel by bare signal', 5, cancelBySignal, inModelCall(overHttp)],
  ['cancel by bare signal, started bare', 5, cancelBySignal, inModelCall(bySignal)],
  ['kill -9 in a model call', 10, killed, inModelCall(overHttp)],
  ['kill -9 in a write', 10, killed, inWrite],
  ['kill -9 in a model call, started bare', 10, killed, inModelCall(bySignal)],
  ['kill -9 in a guardrail, started bare', 10, killed, inCommit],
] as const;

try {
  for (const [name, limit, hit, begin] of CASES) {
    const seconds: number[] = [];
    for (const afterMs of AFTER_MS) seconds.push(await hit(randomUUID(), afterMs, begin));
    if (Math.max(...seconds) > limit) process.exitCode = 1;
    console.log(`${name.padEnd(40)} ${seconds.map((each) => each.toFixed(2)).join('  ')} s, limit ${limit} s`);
  }
} finally {
  await errand.stop();
}
