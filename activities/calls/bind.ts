// Bound parameters come from the conversation's context alone, and are added only when a call is sent.
import { canonical } from '../../protocol/canonical.js';
import type { Args } from '../../protocol/reply.js';
import type { Catalog, Tool } from '../../protocol/tool.js';
import { hashOf } from '../../support/hash.js';
import { childOf } from '../../support/json.js';

const valueIn = (context: Args, path: string[]): unknown => path.reduce<unknown>(childOf, context) ?? undefined;

/** The arguments as they are sent, or `undefined` if the context lacks a bound value. */
export function withBound(tool: Tool, args: Args, context: Args): Args | undefined {
  const bound = Object.entries(tool.policy.bind).map(([name, path]) => [name, valueIn(context, path)] as const);
  return bound.some(([, value]) => value === undefined) ? undefined : { ...args, ...Object.fromEntries(bound) };
}

export function changesBoundValue({ boundPaths }: Catalog, known: Args, given: Args | undefined): boolean {
  if (!given) return false;
  const merged = { ...known, ...given };
  return boundPaths.some((path) => {
    const before = valueIn(known, path);
    return before !== undefined && canonical(before) !== canonical(valueIn(merged, path));
  });
}

/** Equal for identical calls in one conversation, where bound values never change. */
export const signatureOf = ({ tool, args }: { tool: string; args: Args }) => hashOf([tool, args]);
