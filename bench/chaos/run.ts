// One chaos run: users talk while faults strike, and then the logs are judged.
import { setMaxListeners } from 'node:events';
import { openStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { messageOf } from '../../support/errors.js';
import { eventually } from '../../test/support/index.js';
import { type ClusterOptions, type Own, startCluster } from './cluster.js';
import { diceOf } from './dice.js';
import { inflictAll, planFaults } from './faults.js';
import { reportedIn, violationsIn } from './judge.js';
import { type Outside, startOutside } from './outside.js';
import { converse, type User } from './user.js';

/** After the last fault. A conversation that has not ended by then counts as blocked. */
const DRAIN_MS = 120_000;
const ALL = { limit: 1000 };

export interface ChaosOptions extends ClusterOptions {
  seed: number;
  conversations: number;
  faults: number;
  /** Called ahead of each fault. If it throws, the run ends and cleans up. */
  onFault?(number: number, kind: string): void;
}

/** The program must have been built. */
export async function runChaos(options: ChaosOptions) {
  const parts: { stop(): unknown }[] = [];
  const own: Own = (part) => {
    parts.push(part);
    return part;
  };
  try {
    return await play(options, own);
  } finally {
    for (const part of parts.reverse()) await part.stop();
  }
}

async function play(options: ChaosOptions, own: Own) {
  const { seed } = options;
  const outside = own(await startOutside(seed));
  const cluster = await startCluster(outside.files, options, own);
  const users = Array.from(
    { length: options.conversations },
    (_, index): User => ({ id: `c${index}`, sent: [], shown: new Map(), writing: false }),
  );
  const plan = planFaults({ cluster, outside, users }, diceOf(seed, 'faults'), options.faults);

  const patience = new AbortController();
  own({ stop: () => patience.abort() });
  setMaxListeners(0, patience.signal);
  const world = { seed, outside, gateways: cluster.gateways.map(({ url }) => url), signal: patience.signal };
  const violations: string[] = [];
  const talks: Promise<unknown>[] = [];
  // Users join a few at each fault, so that every fault meets traffic however fast the machine is.
  await inflictAll(plan, (index, kind) => {
    options.onFault?.(index + 1, kind);
    for (const user of users.slice(talks.length, Math.ceil((users.length * (index + 1)) / plan.length))) {
      talks.push(converse(user, world).catch((error) => violations.push(`${user.id}: ${messageOf(error)}`)));
    }
  });
  setTimeout(() => patience.abort(new Error('it never ended')), DRAIN_MS).unref();
  await Promise.all(talks);

  const store = await openStore(cluster.location);
  own({ stop: () => store.close() });
  // A push that stays undelivered shows in the judgement.
  await eventually(async () => (await store.outbox.list(ALL)).length === 0).catch(() => {});
  for (const user of users) violations.push(...(await judge(user, outside, store)));
  violations.push(...outside.objections.map((objection) => `The model's API refused a request: ${objection}`));
  for (const { crashes } of [...cluster.workers, ...cluster.gateways])
    violations.push(...crashes.map((output) => `A process ended unasked: ${output}`));
  return { faults: tally(plan.map(({ kind }) => kind)), ...figuresOf(users, outside), violations };
}

async function judge(user: User, { arrivals, ordersRead, pushed }: Outside, store: Store) {
  const { id } = user;
  return violationsIn({
    ...user,
    arrivals: arrivals.filter(({ product }) => product.startsWith(`${id}-`)),
    ordersRead,
    pushed: pushed.get(id) ?? [],
    transcript: (await store.conversations.transcript(id, ALL)).lines,
    journal: await store.calls.list({ conversationId: id, ...ALL }),
  }).map((violation) => `${id}: ${violation}`);
}

function figuresOf(users: User[], { confirmed, arrivals, duplicated, dropped }: Outside) {
  const sent = users.flatMap((user) => user.sent);
  const statusesOf = (tool: string) =>
    tally(reportedIn({ sent }).flatMap((call) => (call.tool === tool ? call.status : [])));
  return {
    traffic: {
      conversations: users.length,
      'messages and decisions': sent.length,
      'requests duplicated': duplicated,
      'writes confirmed': confirmed.size,
      'writes that arrived': arrivals.length,
      'connections dropped': dropped,
    },
    replies: tally(sent.flatMap(({ replies }) => replies[0]?.kind ?? [])),
    reads: statusesOf('getOrder'),
    writes: statusesOf('placeOrder'),
  };
}

function tally(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
