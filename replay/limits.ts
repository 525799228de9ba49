// The policy's limits under replay. Conversations run in no fixed order, so each has totals of its own while it runs,
// and the totals across conversations are added up afterwards, by the recorded clock.
import type { Quota } from '../protocol/policy.js';
import { millionthsOf } from '../store/quotas.js';
import type { Store } from '../store/store.js';
import { type Outcome, type Share, withRefusals } from './outcome.js';
import type { Session } from './session.js';

/** The parts of the store that keep totals. */
export function separateTotals(store: Store, session: Session): Pick<Store, 'calls' | 'quotas'> {
  const apart = (quotas: Quota[] = []) =>
    quotas.map((quota) => ({ ...quota, key: `${quota.key} ${session.conversationId}` }));
  return {
    calls: {
      ...store.calls,
      claim: (async (call, during, quotas) => {
        const claim = await store.calls.claim(call, during, apart(quotas));
        if (claim === true && quotas?.length) session.playback.took(call.callId, quotas);
        return claim;
      }) as Store['calls']['claim'],
    },
    quotas: {
      exceeded: (quotas, taker) => store.quotas.exceeded(apart(quotas), taker),
      async take(quotas, taker) {
        const exceeded = await store.quotas.take(apart(quotas), taker);
        if (!exceeded) session.playback.took(taker.callId, quotas, { always: true });
        return exceeded;
      },
    },
  };
}

type Placed = Share & { line: number; index: number };

/** The outcomes, with each call that a limit would have refused for what other conversations of the file had taken. */
export async function withSharedLimits(outcomes: AsyncIterable<Outcome>): Promise<AsyncIterable<Outcome>> {
  const shares: Placed[] = [];
  for await (const { line, turns } of outcomes) {
    for (const [index, turn] of turns.entries())
      for (const share of turn.shares ?? []) shares.push({ ...share, line, index });
  }
  const over = overLimit(shares.sort((a, b) => a.at - b.at));
  return {
    async *[Symbol.asyncIterator]() {
      for await (const outcome of outcomes) {
        const turns = outcome.turns.map((turn, index) =>
          withRefusals(turn, over.get(`${outcome.line} ${index}`) ?? []),
        );
        yield { ...outcome, turns };
      }
    },
  };
}

/** `shares` are in order of time. Gives the refusals by line and turn. */
function overLimit(shares: Placed[]) {
  const over = new Map<string, Parameters<typeof withRefusals>[1]>();
  const windows = new Map<string, { total: bigint; first: number; taken: { at: number; amount: bigint }[] }>();

  function windowOf({ key, every = Infinity }: Quota, now: number) {
    const window = windows.get(key) ?? { total: 0n, first: 0, taken: [] };
    windows.set(key, window);
    for (let old = window.taken[window.first]; old && old.at <= now - every; old = window.taken[++window.first]) {
      window.total -= old.amount;
    }
    return window;
  }

  for (const { line, index, at, tool, args, quotas } of shares) {
    const full = quotas.find(
      (quota) => windowOf(quota, at).total + millionthsOf(quota.amount) > millionthsOf(quota.max),
    );
    if (full) {
      const place = `${line} ${index}`;
      over.set(place, [...(over.get(place) ?? []), { tool, args, rule: full.rule }]);
      continue;
    }
    // Two limits that differ only in `max` have one total.
    for (const quota of new Map(quotas.map((each) => [each.key, each])).values()) {
      const [window, amount] = [windowOf(quota, at), millionthsOf(quota.amount)];
      window.total += amount;
      window.taken.push({ at, amount });
    }
  }
  return over;
}
