import type { Args } from '../../protocol/reply.js';
import type { CallContext, Schema, Tool } from '../../protocol/tool.js';
import { messageOf } from '../../support/errors.js';

interface BuiltinDefinition {
  name: string;
  description: string;
  parameters?: Schema;
  control?: Tool['control'];
  /** Gives the text that the model is shown. What it throws is shown as a failure. */
  run?: (args: Args, context: CallContext) => Promise<string> | string;
}

/** One of Errand's own tools: a read that is never cached, confirmed or retried. */
export function builtinTool({ run = () => 'Done.', parameters, ...rest }: BuiltinDefinition): Tool {
  return {
    ...rest,
    parameters: parameters ?? { type: 'object', properties: {} },
    effect: 'read',
    kind: 'builtin',
    usualName: rest.name,
    override: {},
    fingerprint: rest.name,
    settings: { confirm: 'none', idempotent: true, cacheTtl: 0, timeout: 10_000, attempts: 1, bind: {} },
    async run(args, context) {
      try {
        return { ok: true, body: await run(args, context) };
      } catch (error) {
        return {
          ok: false,
          fault: { kind: 'invalid', detail: messageOf(error), mayHaveActed: false, transient: false },
        };
      }
    },
  };
}

/** What the model knows a built-in tool as. */
export const builtinName = (builtins: readonly Tool[], usual: string) =>
  builtins.find(({ usualName }) => usualName === usual)?.name ?? usual;
