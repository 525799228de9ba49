// The team's business rules: what they are asked, and what they answer.
import type { Args } from './reply.js';

export interface PolicyCall {
  tool: string;
  /** Nested as they are sent, with the bound ones and those of `ask`. */
  args: Args;
  context: Args;
  userId?: string;
  conversationId: string;
  /** Milliseconds since 1970. */
  now: number;
}

/** Calls a read past the cache and the policy. Gives its parsed result, or rejects with a message fit for the log. */
export type ReadFact = (tool: string, args: Args) => Promise<unknown>;

/** What one call would take of one `limit`. */
export interface Quota {
  /** A hash of the limit and of whom it counts for. */
  key: string;
  /** Other keys under which shares of the same total may have been stored. */
  formerKeys?: string[];
  /** Whom it counts for is an expression's value, and so may be a private one. */
  isComputed?: true;
  amount: number;
  max: number;
  /** The milliseconds over which amounts add up; for ever if absent. */
  every?: number;
  /** Set if the total is this conversation's own, and is to be erased with it. */
  conversationId?: string;
  rule: string;
  reason?: string;
}

export type Ruling = { facts: Args } & (
  | {
      allowed: false;
      /** The key in the configuration, such as `policy[1].require[0]`. */
      rule: string;
      /** The rule's `else`. There is none after a fault. */
      reason?: string;
      /** Why the rule could not be judged, with its file and line. For the team, never the model or the user. */
      fault?: string;
    }
  | { allowed: true; approver: boolean; quotas: Quota[] }
);

/** One value that a parameter may have. */
export type Choice = string | number | boolean;

export interface Policy {
  /** Whether any entry applies to the tool. */
  covers(tool: string): boolean;
  /** Never throws: a rule that cannot be judged refuses. */
  check(call: PolicyCall, read: ReadFact): Promise<Ruling>;
  /**
   * What a success sets in the context, without the keys that came out empty; `undefined` if the tool has no `sets`.
   * Rejects if an expression fails. `known` gives the expressions their `facts` and their `$read`.
   */
  setBy(call: PolicyCall, result: unknown, known?: { facts?: Args; read?: ReadFact }): Promise<Args | undefined>;
  /**
   * The valid values of a parameter by the override `choices`. Rejects if its expression fails. `undefined` if nothing
   * limits them: the parameter has no `choices`, or a replay lacks what they read.
   */
  choicesFor(call: PolicyCall, parameter: string, read: ReadFact): Promise<Choice[] | undefined>;
}

/** JSON whose shape only the team knows. */
type Data = ReturnType<typeof JSON.parse>;

/** What an expression sees. A function in `errand.ts` gets it as its one argument. */
export interface PolicyScope {
  args: Record<string, Data>;
  context: Record<string, Data>;
  userId?: string;
  facts: Record<string, Data>;
  /** Milliseconds since 1970. */
  now: number;
  /** The call's result, for `sets` alone. */
  result?: Data;
  $read(tool: string, args?: Args): Promise<Data>;
}

export type PolicyFunction = (scope: PolicyScope) => unknown;

export interface TestCall extends Partial<PolicyCall> {
  tool: string;
  /** Without the bound ones, which come from `context`. */
  args?: Args;
  /** What `$read` gives, by tool: a result, or a function of the arguments. One that throws is a failed read. */
  reads?: Record<string, ((args: Args) => unknown) | object | string | number | boolean | null>;
}

export interface PolicyTester {
  /** A limit is not counted up: `quotas` says what the call would take. */
  check(call: TestCall): Promise<Ruling>;
  /** What this result would set in the context. */
  sets(call: TestCall & { result: unknown; facts?: Args }): Promise<Args | undefined>;
}
