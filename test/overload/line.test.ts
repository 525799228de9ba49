import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decide, Line } from '../../client/load/line.js';

const holds = (property, numRuns = 200) => fc.assert(property, { seed: 24, numRuns });

describe('the decision', () => {
  const sender = fc.record({ assistant: fc.constantFrom('a', 'b', 'c'), user: fc.constantFrom('', 'x', 'y', 'z') });
  const queues = fc.array(fc.tuple(sender, fc.integer({ min: 1, max: 300 })), { maxLength: 8 });
  const state = fc.record({ rate: fc.integer({ min: 2, max: 100 }), sent: fc.nat(100), stalled: fc.constant(false) });

  function heldOf(queues) {
    const held = new Map();
    for (const [{ assistant, user }, length] of queues) {
      held.set(assistant, (held.get(assistant) ?? new Map()).set(user, { length }));
    }
    return held;
  }

  it('refuses a message only if it would wait 10 s, and accepts none that would wait longer', () => {
    holds(
      fc.property(state, queues, sender, (state, queues, sender) => {
        const [held, line, newcomer] = [heldOf(queues), new Line(0), { ...sender }];
        for (const [assistant, users] of held) {
          for (const [user, { length }] of users) for (let n = 0; n < length; n++) line.hold({ assistant, user }, 0);
        }
        line.hold(newcomer, 0);
        let ahead = state.sent;
        for (const entry of line.due(0)) {
          if (entry === newcomer) break;
          line.drop(entry);
          ahead++;
        }
        // The decision cannot know whose turn is next, so it may count one message too many for each other sender.
        if (decide({ ...state, held }, sender).kind === 'accept') expect(ahead).toBeLessThan(state.rate * 10);
        else expect(ahead + 3 * queues.length).toBeGreaterThanOrEqual(state.rate * 10);
      }),
      100,
    );
  });

  it("is the same for a newcomer, however long the others' queues grow", () => {
    holds(
      fc.property(state, queues, fc.constantFrom('a', 'new'), (state, queues, assistant) => {
        const scaled = (factor) => heldOf(queues.map(([sender, length]) => [sender, (length + 8) * factor]));
        const verdicts = [1, 1000].map((factor) =>
          decide({ ...state, held: scaled(factor) }, { assistant, user: 'n' }),
        );
        expect(verdicts[1]).toEqual(verdicts[0]);
      }),
    );
  });
});

/**
 * Senders, each with `count` conversations that send again `pause` ms after a turn has begun, spread over `gateways`.
 * The workers begin `rate` turns a second in order of arrival, and a gateway hears of each after `delay` ms.
 */
function simulate({ senders, rate, delay = 30, gateways = 1, seconds = 80 }) {
  const lines = Array.from({ length: gateways }, () => new Line(0));
  const seen = senders.map(() => ({ waits: [], refused: 0 }));
  const talkers = senders.flatMap(({ count, pause = 0, from = 0, assistant = 'a', user }, index) =>
    Array.from({ length: count }, (_, n) => {
      return {
        assistant,
        user: user ?? `${index}/${n}`,
        pause,
        at: from,
        line: lines[n % gateways],
        waits: seen[index].waits,
        index,
      };
    }),
  );
  const [queue, hearing] = [[], []];
  let credit = 0;
  for (let now = 0; now < seconds * 1000; now += 20) {
    for (const talker of talkers) {
      if (talker.at > now) continue;
      const verdict = decide(talker.line.load(now), talker);
      talker.at = verdict.kind === 'accept' ? Infinity : now + Math.max(1000, verdict.retryAfterMs);
      if (verdict.kind === 'accept') talker.line.hold({ ...talker, talker, since: now }, now);
      else seen[talker.index].refused++;
    }
    if (rate === 0 && now === 3000) for (const line of lines) line.stall();
    for (const line of lines) queue.push(...line.due(now));
    credit = Math.min(credit, 1) + rate / 50;
    for (; credit >= 1 && queue.length > 0; credit--) hearing.push({ entry: queue.shift(), at: now + delay });
    while (hearing[0]?.at <= now) {
      const { entry } = hearing.shift();
      entry.line.begin(entry, now);
      entry.talker.at = now + entry.pause;
      // Until then, the rate is partly assumed.
      if (entry.since > 50_000) entry.waits.push(now - entry.since);
    }
  }
  const rated = seen.map(({ waits, refused }) => ({ refused, longest: Math.max(...waits), begun: waits.length }));
  return Object.assign(rated, { inTemporal: queue.length });
}

describe('a simulated deployment', () => {
  const world = fc.record({
    rate: fc.integer({ min: 30, max: 100 }),
    delay: fc.integer({ min: 10, max: 200 }),
    gateways: fc.integer({ min: 1, max: 3 }),
  });
  const light = { count: 6, pause: 3000, from: 5000 };

  it.each([
    ['user', { user: 'heavy' }],
    ['assistant', { assistant: 'heavy' }],
    ['backend that names no user', { user: '' }],
  ])('keeps the workers busy for one %s, and others hardly wait', (_, heavy) => {
    holds(
      fc.property(world, (world) => {
        const [crowd, others] = simulate({ ...world, senders: [{ count: 1200, ...heavy }, light] });
        expect(others.refused).toBe(0);
        expect(others.longest).toBeLessThan(1500);
        expect(crowd.refused).toBeGreaterThan(0);
        expect(crowd.longest).toBeLessThan(15_000);
        // Those that were sent in the last 30 s, less the 10 s that still wait.
        expect(crowd.begun).toBeGreaterThan(world.rate * 17);
      }),
      4,
    );
  });

  it('refuses none of 300 conversations that wait for a slow model', () => {
    const [crowd] = simulate({ rate: 25, senders: [{ count: 300, pause: 5500 }] });
    expect(crowd.refused).toBe(0);
  });

  it('finds the capacity of many workers that are far away', () => {
    const [crowd] = simulate({ rate: 500, delay: 300, senders: [{ count: 2000, user: 'heavy' }] });
    expect(crowd.begun).toBeGreaterThan(500 * 24);
  });

  it.each(['', 'one', undefined])('hands Temporal 1,000 messages while no worker runs, from user %j', (user) => {
    expect(simulate({ rate: 0, senders: [{ count: 1500, user }] }).inTemporal).toBe(1000);
    const few = simulate({ rate: 0, seconds: 10, senders: [{ count: 300, user }] });
    expect([few.inTemporal, few[0].refused]).toEqual([300, 0]);
  });
});

it('stops counting a message that later ones have long overtaken', () => {
  const line = new Line(0);
  const [stuck, later] = [0, 6000].map((now) => {
    line.hold({ assistant: 'a', user: `${now}` }, now);
    return [...line.due(now)][0];
  });
  expect(line.begin(later, 6050)).toEqual([later, stuck]);
  expect(line.load(6050).sent).toBe(0);
});
