// One user's conversation over HTTP. A request that fails is sent again under the same id, as any client should.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Pending, Reply, State } from '../../protocol/reply.js';
import { retryAfterMsOf } from '../../support/retry-after.js';
import { diceOf } from './dice.js';
import { JOB, type Outside, SECOND } from './outside.js';

const ACTS = 4;
/** These need no model. */
const AGREEMENTS = ['yes', "Yes, that's correct. Please proceed, thanks!", 'Sure, buy it'];
/** These need the model to repeat the calls too, which it always does. */
const AGREEMENTS_AND_MORE = ['Sounds good. How long will it take?', 'Yes please, and what will it cost?'];
const NO_AGREEMENTS = ['Yes, if it is free', 'What would that cost?', 'OK, but not today', 'Thanks'];
/** Where no `Retry-After` says otherwise. */
const RETRY_MS = 1000;

/** A message or a decision, with the reply that each copy of it got. */
export interface Sent {
  id: string;
  text?: string;
  replies: Reply[];
}

export interface User {
  id: string;
  /** Its members talk at the same time, and share one limit. */
  team: number;
  /** In the order in which they were accepted. */
  sent: Sent[];
  /** The replies that the ends of jobs brought, or a new run's report of a write, read from the store once the run is over. */
  ends?: Reply[];
  /** The quantity that each confirmation showed, by product. */
  shown: Map<string, unknown>;
  /** Set from a yes until its reply, and while its job runs. */
  writing: boolean;
}

export interface World {
  seed: number;
  gateways: string[];
  outside: Outside;
  signal: AbortSignal;
}

export async function converse(user: User, world: World): Promise<void> {
  const { outside } = world;
  const dice = diceOf(world.seed, user.id);
  const post = posterFor(user, world);

  /** Resolves once it is accepted, with how to wait for its reply. */
  async function send(route: string, fields: { text?: string; [key: string]: unknown }, { ahead = false } = {}) {
    const sent: Sent = { id: `m${user.sent.length}`, text: fields.text, replies: [] };
    user.sent.push(sent);
    const body = { id: sent.id, ...fields };
    if (ahead) await post(route, body, { prefer: 'respond-async' });
    return async () => {
      sent.replies = await post(route, body);
      return sent.replies[0];
    };
  }
  const message = (text: string) => ({
    text,
    context: { team: `team-${user.team}` },
    replyTo: { channel: 'log', address: user.id },
  });
  const say = async (text: string) => (await send('messages', message(text)))();
  const decide = async (decision: string, callId: string) => (await send('decisions', { callId, decision }))();
  const question = () => `Where is order A-${dice.between(1000, 9999)}?`;

  async function order(
    answer: (callId: string) => Promise<Reply | undefined>,
    { confirms = false, twice = false, job = false } = {},
  ) {
    const first = `${user.id}-part-${user.sent.length}${job ? JOB : ''}`;
    const products = twice ? [first, first + SECOND] : [first];
    const asked = await say(`Buy ${products.map((product) => `${dice.between(1, 50)} of ${product}`).join(' then ')}`);
    let pending = asked?.pending;
    // The limit may have refused one of them.
    if (asked?.pending[0] && asked.pending.length === products.length) {
      for (const { args } of asked.pending) user.shown.set(String(args.product), args.quantity);
      await sleep(dice.between(0, 500));
      if (confirms) for (const product of products) outside.confirmed.add(product);
      user.writing = confirms;
      pending = await afterJobs((await answer(asked.pending[0].callId))?.pending, user, world);
      user.writing = false;
    }
    // The next order's "yes" would approve whatever is left.
    for (const { callId } of pending ?? []) await decide('deny', callId);
  }

  const agree = () => say(dice.oneOf([...AGREEMENTS, ...AGREEMENTS_AND_MORE]));
  const acts = [
    () => say(question()),
    () => order(agree, { confirms: true }),
    () => order(agree, { confirms: true, twice: true }),
    () => order(agree, { confirms: true, job: true }),
    () => order(agree, { confirms: true, job: true, twice: true }),
    () => order(() => say(dice.oneOf(AGREEMENTS)).then(() => say('yes')), { confirms: true }),
    () => order((callId) => decide('approve', callId), { confirms: true }),
    () => order((callId) => (dice.oneOf([true, false]) ? say('no') : decide('deny', callId))),
    () => order(() => say(dice.oneOf(NO_AGREEMENTS))),
    // A yes from someone who has not seen the latest reply approves nothing.
    () =>
      order(async () => {
        const seen = user.sent.at(-1)?.id;
        await say(question());
        return (await send('messages', { ...message('yes'), seen }))();
      }),
    async () => {
      const waits = [];
      for (const text of [question(), question(), question()])
        waits.push(await send('messages', message(text), { ahead: true }));
      await Promise.all(waits.map((wait) => wait()));
    },
  ];
  for (const act of dice.shuffled(acts).slice(0, ACTS)) await act();
}

/** What is pending once no job is. The user only looks, so no message helps a terminated conversation back. */
async function afterJobs(before: Pending[] | undefined, { id }: User, { gateways, signal }: World) {
  let pending = before;
  while (pending?.some(({ waitingFor }) => waitingFor === 'job')) {
    await sleep(RETRY_MS, undefined, { signal });
    const state = await fetch(`${gateways[0]}/v1/conversations/${id}`, { signal })
      .then((response) => response.json() as Promise<Partial<State>>)
      .catch(() => undefined);
    pending = state?.pending ?? pending;
  }
  return pending;
}

function posterFor({ id }: User, { seed, gateways, outside, signal }: World) {
  const dice = diceOf(seed, id, 'gateways');

  async function persist(route: string, body: object, headers: object): Promise<Reply> {
    for (;;) {
      const answer = await fetch(`${dice.oneOf(gateways)}/v1/conversations/${id}/${route}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
        signal,
      })
        .then(async (response) => ({ response, text: await response.text() }))
        .catch(() => undefined);
      if (answer?.response.ok) return JSON.parse(answer.text);
      if (answer && ![429, 503].includes(answer.response.status)) {
        throw new Error(`${JSON.stringify(body)} got ${answer.text}`);
      }
      await sleep(retryAfterMsOf(answer?.response.headers.get('retry-after')) ?? RETRY_MS, undefined, { signal });
    }
  }

  /** In a spell of duplicates: two copies at once, and a third when they have been answered. */
  return async (route: string, body: object, headers = {}): Promise<Reply[]> => {
    const copy = () => persist(route, body, headers);
    if (outside.duplicating === 0) return [await copy()];
    outside.duplicated++;
    return [...(await Promise.all([copy(), copy()])), await copy()];
  };
}
