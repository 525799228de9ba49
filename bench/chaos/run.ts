// One chaos run: users talk while faults strike, and then the logs are judged.

import type { Reply } from '../../protocol/reply.js';
import { openStore } from '../../store/open.js';
import type { Store } from '../../store/store.js';
import { eventually } from '../../test/support/index.js';
import { type ClusterOptions, type Own, startCluster } from './cluster.js';
import { crowdOf } from './crowd.js';
import { diceOf } from './dice.js';
import { inflictAll, planFaults } from './faults.js';
import { overLimit, reportedIn, violationsIn } from './judge.js';
import { type Outside, SECOND, startOutside, TEAM_LIMIT } from './outside.js';
import type { User } from './user.js';

/** With more users talking, the next fault waits. Otherwise a slow machine would test only its own backlog. */
const MAX_TALKING = 20;
const TEAM_SIZE = 5;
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
    (_, index): User => ({
      id: `c${index}`,
      team: Math.floor(index / TEAM_SIZE),
      sent: [],
      shown: new Map(),
      writing: false,
    }),
  );
  const plan = planFaults({ cluster, outside, users }, diceOf(seed, 'faults'), options.faults);

  const crowd = own(crowdOf({ seed, outside, gateways: cluster.gateways.map(({ url }) => url) }));
  let joined = 0;
  // Users join a few at each fault, so that every fault meets traffic however fast the machine is.
  await inflictAll(plan, async (index, kind) => {
    await crowd.thinsTo(MAX_TALKING);
    options.onFault?.(index + 1, kind);
    const due = Math.ceil((users.length * (index + 1)) / plan.length);
    for (const user of users.slice(joined, due)) crowd.join(user);
    joined = Math.max(joined, due);
  });
  await crowd.thinsTo(0);
  const violations = [...crowd.failures];

  const store = await openStore(cluster.location);
  own({ stop: () => store.close() });
  // A push that stays undelivered shows in the judgement.
  await eventually(async () => (await store.outbox.list(ALL)).length === 0).catch(() => {});
  for (const user of users) {
    user.ends = await endsOf(user, store);
    violations.push(...(await judge(user, outside, store)));
  }
  for (const team of new Set(users.map(({ team }) => team))) {
    const arrivals = users.flatMap((user) => (user.team === team ? arrivalsOf(user, outside) : []));
    violations.push(...overLimit(arrivals, TEAM_LIMIT).map((violation) => `team ${team}: ${violation}`));
  }
  violations.push(...outside.objections.map((objection) => `The model's API refused a request: ${objection}`));
  for (const { crashes } of [...cluster.workers, ...cluster.gateways])
    violations.push(...crashes.map((output) => `A process ended unasked: ${output}`));
  return { faults: tally(plan.map(({ kind }) => kind)), ...figuresOf(users, outside), violations };
}

const arrivalsOf = ({ id }: User, { arrivals }: Outside) =>
  arrivals.filter(({ product }) => product.startsWith(`${id}-`));

async function endsOf({ id }: User, store: Store): Promise<Reply[]> {
  const ends: Reply[] = [];
  for await (const { input, reply } of store.turns.all(id))
    if (input.name === 'result' || (input.name === 'expire' && reply.text)) ends.push(reply);
  return ends;
}

async function judge(user: User, outside: Outside, store: Store) {
  const { ordersRead, pushed } = outside;
  const { id } = user;
  return violationsIn({
    ...user,
    arrivals: arrivalsOf(user, outside),
    ordersRead,
    pushed: pushed.get(id) ?? [],
    transcript: (await store.conversations.transcript(id, ALL)).lines,
    journal: await store.calls.list({ conversationId: id, ...ALL }),
  }).map((violation) => `${id}: ${violation}`);
}

function figuresOf(users: User[], { confirmed, arrivals, duplicated, dropped }: Outside) {
  const sent = users.flatMap((user) => user.sent);
  const ends = users.flatMap((user) => user.ends ?? []);
  const statusesOf = (tool: string) =>
    tally(reportedIn({ sent, ends }).flatMap((call) => (call.tool === tool ? call.status : [])));
  return {
    traffic: {
      conversations: users.length,
      'messages and decisions': sent.length,
      'requests duplicated': duplicated,
      'writes confirmed': confirmed.size,
      'writes that arrived': arrivals.length,
      'of them, after another': arrivals.filter(({ product }) => product.endsWith(SECOND)).length,
      'writes told in a later turn': ends.length,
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
