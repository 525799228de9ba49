import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isRunning } from '../../protocol/call.js';
import { isSame } from '../../workflows/gate/waits.js';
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
    { seed: 20270102, numRuns: 800 },
  );
  expect(seen).toBeGreaterThan(10);
}

const anyTurn = () => true;
const writesOf = ({ ran }: Played) => ran.filter(({ effect }) => effect === 'write');
/** The writes that were dispatched, in order, without those that a result only ended. */
const sentIn = ({ batches }: Played) => batches.flat().filter((call) => call.effect === 'write' && !isRunning(call));
const idsOf = (calls: { callId: string }[]) => calls.map(({ callId }) => callId);

describe('whatever is proposed and whatever arrives', () => {
  it('a turn ends within its limits, changing nothing in place', () =>
    always(anyTurn, ({ proposals, ran, before }) => {
      expect(proposals).toBeLessThanOrEqual(limits.maxSteps + 1);
      expect(ran.length).toBeLessThanOrEqual(
        limits.maxCalls + before.waits.flatMap((wait) => [wait, ...(wait.next ?? [])]).length,
      );
    }));

  it('the state stays small, and survives JSON', () =>
    always(anyTurn, ({ after }) => {
      expect(JSON.parse(JSON.stringify(after))).toEqual(after);
      expect(JSON.stringify(after).length).toBeLessThan(9000);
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

  it('a write that needs consent goes only as it was shown, on a decision, a timely yes or two readers', () =>
    always(
      (turn) => turn.item.name !== 'result' && sentIn(turn).some(({ tool }) => tool !== 'tag'),
      (turn) => {
        const { before, item, move, at, proposed } = turn;
        for (const { callId, args } of sentIn(turn).filter(({ tool }) => tool !== 'tag')) {
          const wait = before.waits.find((wait) => wait.callId === callId);
          expect(wait?.args).toEqual(args);
          expect(wait?.expiresAt).toBeGreaterThan(at);
          expect([move.behind, turn.after.context]).toEqual([false, before.context]);
          if (item.name === 'decision') {
            expect(item.payload).toEqual({ callId, decision: 'approve' });
            continue;
          }
          expect([move.early, wait?.waitingFor, before.lastReply?.kind]).toEqual([false, 'user', 'confirmation']);
          if (move.name === 'yes') continue;
          expect([move.name, move.steps[0].repeats]).toEqual(['yes, and', expect.stringMatching(/all|last/)]);
          expect(proposed).toContainEqual(expect.objectContaining({ callId, repeats: 'whole' }));
        }
      },
    ));

  it('writes go one at a time, and those that were shown together in that order, each after a success', () =>
    always(
      (turn) => sentIn(turn).length > 0 && turn.item.name === 'message' && turn.before.shown?.callIds.length > 1,
      (turn) => {
        for (const batch of turn.batches)
          expect(batch.filter(({ effect }) => effect === 'write').length).toBeLessThan(2);
        const { callIds } = turn.before.shown;
        const unexpired = callIds.filter((id) =>
          turn.before.waits.some((wait) => wait.callId === id && wait.expiresAt > turn.at),
        );
        const sent = sentIn(turn).filter(({ callId }) => callIds.includes(callId));
        expect(idsOf(sent)).toEqual(unexpired.slice(0, sent.length));
        for (const { outcome } of sent.slice(0, -1)) expect(outcome).toBe('ok');
      },
    ));

  it('a new context leaves no consent standing, and no waiting call under its old id', () =>
    always(
      ({ before, after }) => before.waits.length > 0 && before.context.account !== after.context.account,
      ({ before, after }) => {
        for (const wait of after.waits.filter((wait) => !isRunning(wait))) {
          expect(idsOf(before.waits)).not.toContain(wait.callId);
          expect(wait.agreed).toBeUndefined();
        }
      },
    ));

  it('a cancel of the turn alone leaves what waited before it', () =>
    always(
      ({ item, before }) => item.name === 'cancel' && item.payload.only && before.waits.length,
      ({ before, after, at, move }) => {
        const due = before.waits.filter(
          ({ expiresAt, effect }) => expiresAt > at && !(move.behind && effect === 'write'),
        );
        expect(idsOf(after.waits)).toEqual(idsOf(due));
      },
    ));

  it("the model's text is followed by a line for each write that did not succeed, and by any confirmation", () =>
    always(
      ({ draft, item }) => item.name === 'message' && draft.parts.some(({ say }) => say === 'text'),
      (turn) => {
        const later = turn.draft.parts.slice(turn.draft.parts.findIndex(({ say }) => say === 'text'));
        const told = later.flatMap((part) => part.callIds ?? part.call?.callId ?? []);
        const writes = [...turn.ran, ...turn.draft.closed].filter(
          ({ effect, superseded }) => effect === 'write' && !superseded,
        );
        // The same call, made or let through since, needs no line.
        const since = [...writes.filter(({ status }) => status === 'ok'), ...turn.after.waits];
        const stands = (write) => write.status === 'unknown' || !since.some((call) => isSame(call, write));
        const unmade = writes.filter((write) => write.status !== 'ok' && stands(write));
        expect(told).toEqual(expect.arrayContaining(idsOf(unmade)));
        const waitsForUser = turn.after.waits.some(({ waitingFor }) => waitingFor === 'user');
        if (waitsForUser && !turn.move.headless) expect(later.at(-1).say).toMatch(/confirmation|question|phrase/);
      },
    ));

  it('a wait never just vanishes', () =>
    always(
      ({ before }) => before.waits.length,
      ({ before, after, ran, draft }) => {
        const withHeld = (waits) => waits.flatMap((wait) => [wait, ...(wait.next ?? [])]);
        expect(idsOf([...withHeld(after.waits), ...ran, ...draft.closed])).toEqual(
          expect.arrayContaining(idsOf(withHeld(before.waits))),
        );
      },
    ));

  it('the same call waits once', () =>
    always(
      ({ after }) => after.waits.length > 1,
      ({ after }) => {
        // `authorize` refuses the twin of a running write, and two reads may well run.
        const waits = after.waits.filter((wait) => !isRunning(wait));
        expect(new Set(waits.map(({ tool, args }) => JSON.stringify([tool, args]))).size).toBe(waits.length);
      },
    ));

  it('a headless turn leaves no new wait', () =>
    always(
      ({ move, item, proposed }) =>
        move.headless && move.name === 'message' && item.name === 'message' && !move.account && proposed.length,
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
      ({ draft, after, before, move }) => {
        if (!before.toldOfHuman) expect(draft.parts).not.toEqual([]);
        if (draft.kind === 'question') expect(after.tasks).not.toEqual([]);
        if (draft.kind === 'confirmation') expect(after.shown?.callIds).not.toEqual([]);
        if (draft.kind === 'cancelled' && move.pick % 3 === 0) expect([after.tasks, after.waits]).toEqual([[], []]);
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
