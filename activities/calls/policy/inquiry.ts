// Evaluates the expressions for one call. They all start at once, and each waits only for the facts that it uses.
import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { canonical } from '../../../protocol/canonical.js';
import type { PolicyCall, PolicyScope, ReadFact } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import { messageOf } from '../../../support/errors.js';
import { isObject } from '../../../support/json.js';
import { lazy } from '../../../support/lazy.js';
import { CheckFailure, causeOf, runWithin } from '../../checks/team-code.js';
import type { Expression, Rule } from './expression.js';
import { asData, type Evaluation, withoutNulls } from './values.js';

/** For one expression, with its reads. */
const TIMEOUT_MS = 30_000;
const MAX_READS = 100;

/** A rule that could not be judged. Its message holds no data of the call. */
export class RuleFault extends Error {
  readonly rule: string;

  constructor({ rule, where }: Rule, problem: string) {
    super(`${where}: ${problem}`);
    this.rule = rule;
  }
}

/** `found` is set once `ready` has resolved. */
export interface Fact {
  ready: Promise<unknown>;
  found?: { value: unknown };
}

export type Facts = ReadonlyMap<string, Fact>;

interface Subject {
  call: PolicyCall;
  result?: unknown;
  read: ReadFact;
  whyUnreadable(tool: string): string | undefined;
}

export type Inquiry = ReturnType<typeof openInquiry>;

export function openInquiry({ call, result, ...subject }: Subject) {
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  const read = sharedReads(subject, ended.signal);
  const { args, context, userId, now } = call;
  const given = lazy(() => asData({ args, context: withoutNulls(context), userId, now, result }));

  /** One try, which is void if the expression touches a fact that is not in yet: `awaited` is then that fact. */
  async function attempt(expression: Expression, facts: Facts): Promise<Evaluation | { awaited: Fact }> {
    let awaited: Fact | undefined;
    let failedRead: unknown;
    const scope: PolicyScope = {
      ...given(),
      facts: {},
      $read(tool, args) {
        const reading = awaited ? Promise.reject(new CheckFailure('A fact is not in yet.')) : read(tool, args);
        // A function may catch the failure, which refuses all the same.
        reading.catch((error: unknown) => (failedRead ??= error));
        return reading;
      },
    };
    for (const [name, fact] of facts) {
      const get = () => {
        if (fact.found) return fact.found.value;
        awaited ??= fact;
        throw new CheckFailure(`facts.${name} is not in yet.`);
      };
      Object.defineProperty(scope.facts, name, { get, enumerable: true });
    }
    try {
      const { value, complete } = await runWithin(TIMEOUT_MS, ended.signal, (signal) =>
        expression.evaluate(scope, signal),
      );
      const evaluation = { value: asData(value), complete };
      if (failedRead) throw failedRead;
      return awaited ? { awaited } : evaluation;
    } catch (error) {
      if (awaited) return { awaited };
      throw error;
    }
  }

  async function evaluate(expression: Expression, facts: Facts): Promise<Evaluation> {
    for (;;) {
      const tried = await attempt(expression, facts).catch((error: unknown) => {
        throw new RuleFault(expression, causeOf(error));
      });
      if ('value' in tried) return tried;
      await tried.awaited.ready;
    }
  }

  return {
    /** Rejects with a `RuleFault`: the expression's own, or that of a fact that it uses. */
    evaluate: (expression: Expression, facts: Facts) => mayGoUnheard(evaluate(expression, facts)),
    fact(expression: Expression, facts: Facts): Fact {
      const fact: Fact = { ready: mayGoUnheard(evaluate(expression, facts).then((found) => (fact.found = found))) };
      return fact;
    },
    /** Stops whatever is still being computed, and starts no more reads. */
    end: () => ended.abort(new CheckFailure('The check has ended.')),
  };
}

/** After a refusal nobody awaits the later rules, and Node ends the process at a rejection that has no handler. */
function mayGoUnheard<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => {});
  return promise;
}

/** Makes identical reads once. */
function sharedReads({ read, whyUnreadable }: Pick<Subject, 'read' | 'whyUnreadable'>, ended: AbortSignal) {
  const reads = new Map<string, Promise<unknown>>();

  async function send(tool: string, args: Args) {
    // A rule that can refuse on what is known already does so first, and spares the API this read.
    await setImmediate();
    ended.throwIfAborted();
    const result = await read(tool, args).catch((cause: unknown) => {
      throw new CheckFailure(`$read failed: ${messageOf(cause)}`, { cause });
    });
    return asData(result);
  }

  return async (tool: unknown, given: unknown = {}) => {
    const args = asData(given);
    if (typeof tool !== 'string' || !isObject(args)) throw new CheckFailure("$read takes a tool's name and an object.");
    // The name was computed, perhaps from a customer's text, so the message leaves it out.
    if (whyUnreadable(tool)) throw new CheckFailure('$read was given a name that is no read of the catalog.');
    const key = canonical([tool, args]);
    if (!reads.has(key)) {
      if (reads.size >= MAX_READS) throw new CheckFailure(`One check may make at most ${MAX_READS} reads.`);
      reads.set(key, send(tool, args));
    }
    return reads.get(key);
  };
}
