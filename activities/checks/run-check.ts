import type { CheckContext, Verdict } from '../../protocol/checks.js';
import type { Check } from '../../protocol/config/checks.js';
import { log } from '../../support/log.js';
import { CheckFailure, causeOf, runWithin } from './team-code.js';

export interface NamedCheck {
  name: string;
  check: Check<unknown>;
  /** In milliseconds. */
  timeout: number;
  onError: 'block' | 'pass';
}

/** Runs one check within its time. Never throws. */
export async function runCheck<Value>(
  { name, check, timeout, onError }: NamedCheck,
  value: Value,
  context: CheckContext,
): Promise<Verdict<Value>> {
  const where = { check: name, conversationId: context.conversationId, messageId: context.messageId };
  try {
    // Copies, so that a check changes a value only by replacing it.
    const ruling = await runWithin(timeout, context.signal, (signal) =>
      check(structuredClone(value), { ...context, context: structuredClone(context.context), signal }),
    );
    const verdict = verdictOf(ruling, value, name);
    if (verdict.blocked) log.info(where, 'A check blocked');
    return verdict;
  } catch (error) {
    const interrupted = context.signal.aborted;
    if (!interrupted) log.warn({ ...where, cause: causeOf(error), onError }, 'A check failed');
    if (onError === 'pass' && !interrupted) return { blocked: false, value };
    return { blocked: true, reason: `The check "${name}" failed.` };
  }
}

function verdictOf<Value>(ruling: unknown, value: Value, name: string): Verdict<Value> {
  if (ruling === undefined || ruling === true) return { blocked: false, value };
  if (ruling === false) return { blocked: true, reason: `Blocked by "${name}".` };

  const { block, replace } = Object(ruling) as { block?: unknown; replace?: unknown };
  if (typeof block === 'string') return { blocked: true, reason: block, stated: true };
  if (block === undefined && standsIn(replace, value)) return { blocked: false, value: replace };
  throw new CheckFailure('must return nothing, true, false, {block: reason} or {replace: a value of the same shape}');
}

/** Fields that a replacement may leave out. */
const OPTIONAL = ['facts', 'result'];

const kindOf = (value: unknown) => Object.prototype.toString.call(value);

/** A configuration file is run without a type check, so a hook may hand back anything. */
function standsIn<Value>(replacement: unknown, value: Value): replacement is Value {
  if (kindOf(replacement) !== kindOf(value)) return false;
  if (typeof value === 'string' || Array.isArray(value)) return true;
  const fields = replacement as Record<string, unknown>;
  return Object.entries(value as object).every(
    ([key, field]) => OPTIONAL.includes(key) || kindOf(fields[key]) === kindOf(field),
  );
}
