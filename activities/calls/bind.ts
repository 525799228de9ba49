// Bound parameters come from the conversation's context alone, and are added only when a call is sent.
import { canonical } from '../../protocol/canonical.js';
import type { Conversation } from '../../protocol/conversation.js';
import type { Args } from '../../protocol/reply.js';
import type { Catalog, Tool } from '../../protocol/tool.js';
import { childOf, objectOf } from '../../support/json.js';
import { withChild } from '../language/schema/arguments.js';

const valueIn = (context: Args, path: string[]): unknown => path.reduce<unknown>(childOf, context) ?? undefined;

const boundIn = (tool: Tool, context: Args) =>
  Object.entries(tool.settings.bind).map(([name, path]) => [name, valueIn(context, path)] as const);

export const lacksBound = (tool: Tool, context: Args) =>
  boundIn(tool, context).some(([, value]) => value === undefined);

/** The arguments as `Tool.run` takes them: each bound value under its dotted path. */
export const withBound = (tool: Tool, args: Args, context: Args): Args => ({
  ...args,
  ...Object.fromEntries(boundIn(tool, context)),
});

/** The arguments as the policy sees them: each bound value in its place. */
export const withBoundNested = (tool: Tool, args: Args, context: Args): Args =>
  boundIn(tool, context).reduce((all, [name, value]) => objectOf(withChild(all, name.split('.'), value)), args);

/** Whether a message's context would change a value that a tool is bound to, or that a call has set. */
export function changesBoundValue(
  { boundPaths }: Catalog,
  { context, pinned = [] }: Conversation,
  given: Args | undefined,
): boolean {
  return given !== undefined && changesAny([...boundPaths, ...pinned.map((key) => [key])], context, given);
}

export function changesAny(paths: string[][], known: Args, given: Args): boolean {
  const merged = { ...known, ...given };
  return paths.some((path) => {
    const before = valueIn(known, path);
    return before !== undefined && canonical(before) !== canonical(valueIn(merged, path));
  });
}
