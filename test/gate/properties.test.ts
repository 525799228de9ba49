import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { conversations, limits, type Played, play } from './world.js';

/** Checks a rule on every turn that `applies` to, and that there were such turns. */
function always(applies: (turn: Played) => unknown, rule: (turn: Played, all: Played[]) => void) {
  let seen = 0;
  fc.assert(
    fc.property(conversations, (moves) => {
      const all = play(moves);
      for (const turn of all.filter(applies)) {
        seen++;
        rule(turn, all);
      }
    }),
    { seed: 20270102, numRuns: 600 },
  );
  expect(seen).toBeGreaterThan(10);
}

const anyTurn = () => true;
const writesOf = ({ ran }: Played) => ran.filter(({ effect }) => effect === 'write');
const idsOf = (calls: { callId: string }[]) => calls.map(({ callId }) => callId);

describe('whatever is proposed and whatever arrives', () => {
  it('a turn ends within its limits, changing nothing in place', () =>
    always(anyTurn, ({ proposals, ran }) => {
      expect(proposals).toBeLessThanOrEqual(limits.maxSteps + 1);
      expect(ran.length).toBeLessThanOrEqual(limits.maxCalls);
    }));

  it('the state stays small, and survives JSON', () =>
    always(anyTurn, ({ after }) => {
      expect(JSON.parse(JSON.stringify(after))).toEqual(after);
      expect(JSON.stringify(after).length).toBeLessThan(6000);
    }));

  it('no call runs twice, and none that is incomplete or refused', () =>
    always(
      ({ ran }) => ran.length,
      ({ ran }, all) => {
        for (const { callId } of ran) {
          expect(idsOf(all.flatMap((turn) => turn.ran)).filter((id) => id === callId)).toHaveLength(1);
          const proposed = all.flatMap((turn) => turn.proposed).find((call) => call.callId === callId);
          expect([proposed?.missing, proposed?.refused]).toEqual([undefined, undefined]);
        }
      },
    ));

  it('a write that needs consent runs only as it was shown, on a decision or a timely yes', () =>
    always(
      (turn) => writesOf(turn).some(({ tool }) => tool !== 'tag'),
      (turn) => {
        const { before, item, move, at } = turn;
        for (const { callId, args } of writesOf(turn).filter(({ tool }) => tool !== 'tag')) {
          const wait = before.waits.find((wait) => wait.callId === callId);
          expect(wait?.args).toEqual(args);
          expect(wait?.expiresAt).toBeGreaterThan(at);
          expect(move.behind).toBe(false);
          if (item.name === 'decision') {
            expect(item.payload).toEqual({ callId, decision: 'approve' });
          } else {
            expect([move.name, wait?.waitingFor, before.lastReply?.kind]).toEqual(['yes', 'user', 'confirmation']);
            if (move.stamp === 'none') expect(at - (before.shown?.at ?? at)).toBeGreaterThanOrEqual(1000);
            if (move.stamp === 'before') expect(before.shown?.turn).toBeLessThan(before.turn);
          }
        }
      },
    ));

  it('a value that only a result gave is never written unconfirmed', () =>
    always(
      ({ proposed }) => proposed.some(({ fromResult, effect }) => fromResult && effect === 'write'),
      (turn) => {
        const tainted = idsOf(turn.proposed.filter(({ fromResult }) => fromResult));
        expect(idsOf(writesOf(turn)).filter((id) => tainted.includes(id))).toEqual([]);
      },
    ));

  it('a wait never just vanishes', () =>
    always(
      ({ before }) => before.waits.length,
      ({ before, after, ran, draft }) => {
        expect(idsOf([...after.waits, ...ran, ...draft.closed])).toEqual(expect.arrayContaining(idsOf(before.waits)));
      },
    ));

  it('the same call waits once', () =>
    always(
      ({ after }) => after.waits.length > 1,
      ({ after: { waits } }) => {
        expect(new Set(waits.map(({ tool, args }) => JSON.stringify([tool, args]))).size).toBe(waits.length);
      },
    ));

  it('a headless turn leaves no new wait', () =>
    always(
      ({ move, item, proposed }) => move.headless && item.name === 'message' && proposed.length,
      ({ before, after }) => expect(idsOf(before.waits)).toEqual(expect.arrayContaining(idsOf(after.waits))),
    ));

  it("the user hears of every write, and of an unknown one in Errand's words alone", () =>
    always(
      (turn) => writesOf(turn).length,
      (turn) => {
        const says = turn.draft.parts.map(({ say }) => say);
        const unknown = writesOf(turn).filter(({ status }) => status === 'unknown');
        expect(says.includes('outcomes') || says.includes('text')).toBe(true);
        if (unknown.length > 0) expect(says).not.toContain('text');
        expect(turn.after.unsettled).toEqual(expect.arrayContaining(idsOf(unknown)));
      },
    ));

  it('every message gets a reply that fits the state', () =>
    always(
      ({ item }) => item.name === 'message',
      ({ draft, after }) => {
        expect(draft.parts).not.toEqual([]);
        if (draft.kind === 'question') expect(after.tasks).not.toEqual([]);
        if (draft.kind === 'confirmation') expect(after.shown?.callIds).not.toEqual([]);
        if (draft.kind === 'cancelled') expect([after.tasks, after.waits]).toEqual([[], []]);
        if (after.tasks.length === 0) expect([after.turnCount, after.awaitingContinuation]).toEqual([0, false]);
      },
    ));

  it('nobody is given up on before being asked, or while making progress', () => {
    const gaveUp = ({ draft }: Played) => draft.parts.some((part) => part.say === 'phrase' && part.phrase === 'gaveUp');
    always(
      ({ before }) => before.tasks.length,
      (turn) => {
        const mayGiveUp = turn.before.askedToContinue && turn.before.turnCount + 1 >= limits.maxTurns;
        if (!mayGiveUp || turn.proposed.some(({ progress }) => progress)) expect(gaveUp(turn)).toBe(false);
      },
    );
  });
});
