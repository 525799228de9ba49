// Whether a reply is what was expected of it and, if not, what kind of difference a person would call it.
import type { Expected } from '../protocol/replay.js';
import type { Reply } from '../protocol/reply.js';
import { isObject, own } from '../support/json.js';
import type { Difference } from './outcome.js';

/** A recording has every argument of a call, so one more is a difference. A person lists those that matter. */
export function compare(
  expected: Expected,
  reply: Reply,
  { wholeArgs }: { wholeArgs: boolean },
): Difference | undefined {
  const { conversationId, messageId, ...comparable } = expected;
  const fits = (field: keyof Expected) =>
    field === 'calls' || field === 'pending'
      ? pairsUp<Call, Call>(expected[field] ?? [], reply[field], (wanted, call) => isCall(wanted, call, wholeArgs))
      : isSubset(expected[field], reply[field]);
  const fields = (Object.keys(comparable) as (keyof Expected)[]).filter((field) => !fits(field));
  return fields.length > 0 ? { kind: kindOf(expected, reply, { fields, wholeArgs }), fields } : undefined;
}

type Call = Partial<Pick<Reply['calls'][number], 'callId' | 'tool' | 'args'>>;

const isCall = ({ callId, ...wanted }: Call, call: Call, wholeArgs: boolean) =>
  isSubset(wanted, call) && !(wholeArgs && wanted.args && !isSubset(call.args, wanted.args));

/** An object may have more keys than are wanted. A list must be whole, in any order. */
export function isSubset(wanted: unknown, actual: unknown): boolean {
  if (Array.isArray(wanted)) return Array.isArray(actual) && pairsUp(wanted, actual, isSubset);
  if (!isObject(wanted)) return wanted === actual;
  return (
    isObject(actual) &&
    Object.entries(wanted).every(([key, value]) => value === undefined || isSubset(value, own(actual, key)))
  );
}

/** A loose item can take the only partner of a strict one, so an earlier choice gives way where it can. */
function pairsUp<Wanted, Actual>(wanted: Wanted[], actual: Actual[], fits: (a: Wanted, b: Actual) => boolean): boolean {
  if (wanted.length !== actual.length) return false;
  if (wanted.every((item, at) => fits(item, actual[at] as Actual))) return true;
  const partners = new Map<number, Wanted>();
  const place = (item: Wanted, tried: Set<number>): boolean =>
    actual.some((other, at) => {
      if (tried.has(at) || !fits(item, other)) return false;
      tried.add(at);
      if (partners.has(at) && !place(partners.get(at) as Wanted, tried)) return false;
      partners.set(at, item);
      return true;
    });
  return wanted.every((item) => place(item, new Set()));
}

function kindOf(expected: Expected, reply: Reply, found: { fields: (keyof Expected)[]; wholeArgs: boolean }): string {
  const { fields, wholeArgs } = found;
  if (fields.includes('kind')) {
    if (reply.kind === 'question') return 'extra question';
    if (expected.kind === 'question' && reply.calls.length + reply.pending.length > 0) return 'question skipped';
    if (reply.kind === 'error' || reply.kind === 'blocked') return reply.kind;
  }

  // Whether a call ran or waits is a lesser difference than what it calls.
  const lists = (['calls', 'pending'] as const).filter((list) => expected[list]);
  const wanted = lists.flatMap((list): Call[] => expected[list] ?? []).map(({ tool, args }) => ({ tool, args }));
  const made = lists.flatMap((list): Call[] => reply[list]);
  if (fields.includes('kind') && reply.kind === 'confirmation' && made.length < wanted.length)
    return 'extra confirmation';
  if (made.length !== wanted.length) return made.length > wanted.length ? 'extra call' : 'missing call';
  if (!pairsUp(wanted, made, ({ tool }, call) => isSubset({ tool }, call))) return 'other tool';
  if (!pairsUp(wanted, made, (each, call) => isCall(each, call, wholeArgs))) return 'other arguments';

  if (fields.includes('kind')) {
    if (reply.kind === 'confirmation') return 'extra confirmation';
    return expected.kind === 'confirmation' ? 'confirmation skipped' : 'other kind of reply';
  }
  if (fields.includes('missing')) return 'other question';
  if (fields.includes('calls') || fields.includes('pending')) return 'other outcome';
  return fields.includes('text') ? 'other wording' : 'other reply';
}
