// The team's tools, with values put back into each request, and marks put into each answer.

import type { Args } from '../../protocol/reply.js';
import type { CallContext, Catalog, Fault, Followed, Success, Tool, ToolResult } from '../../protocol/tool.js';
import { messageOf } from '../../support/errors.js';
import { log } from '../../support/log.js';
import { type Marker, TooMuchToMark } from '../../support/personal/marker.js';
import type { Vault } from '../../support/personal/vault.js';
import { scrubberOf } from '../tools/credentials/scrub.js';
import { tooLarge } from '../tools/failure.js';
import { type Places, restore, schemasTakingMarks } from './places.js';

/** A 202's `Location` is stored until its job ends, so one that holds a private value is itself kept as one. */
const LOCATION = '_location';
/** Besides what a call sent, this many of the latest long values are looked for in encodings such as base64. */
const MAX_SCRUBBED = 16;
const MIN_SCRUBBED_LENGTH = 12;

type Failed = Extract<ToolResult, { ok: false }>;

const failure = (fault: Pick<Fault, 'kind' | 'detail' | 'transient'>): Failed => ({
  ok: false,
  fault: { ...fault, mayHaveActed: false },
});

const UNREACHABLE = failure({ kind: 'unavailable', detail: 'Private values are out of reach.', transient: true });

export interface Guarding {
  vault: Vault;
  kinds: string[];
  places: Map<string, Places>;
}

export function guardedCatalog(live: Catalog, guarding: Guarding): Catalog {
  const byName = new Map(live.tools.map((tool) => [tool.name, guardedTool(tool, guarding)]));
  return {
    ...live,
    tools: [...byName.values()],
    find: (name) => byName.get(name) ?? live.find(name),
    conceal: (conversationId, text) => guarding.vault.conceal(conversationId, (marker) => marker.body(text)),
  };
}

function guardedTool(tool: Tool, { vault, kinds, places: all }: Guarding): Tool {
  const places = all.get(tool.name);

  function warn({ conversationId, callId }: CallContext, error: unknown): undefined {
    log.warn({ conversationId, callId, error: messageOf(error) }, 'Could not read or store private values');
  }

  async function run(given: Args, context: CallContext, claim?: () => Promise<boolean>): Promise<ToolResult> {
    const values = await vault.valuesOf(context.conversationId).catch((error) => warn(context, error));
    if (!values) return UNREACHABLE;
    const { args, sent, invalid, misplaced, erased } = restore(given, { tool, places, kinds, values });
    const faulty = [...invalid, ...misplaced, ...erased].map((keys) => keys.join('.')).join(', ');
    if (faulty)
      return failure({ kind: 'invalid', detail: `No private value can be sent as: ${faulty}.`, transient: false });
    return exchange(context, { values, sent, hasActed: tool.effect === 'write' }, (each) =>
      tool.run(args, each, claim),
    );
  }

  async function follow(location: string, context: CallContext): Promise<Followed | Failed> {
    const values = await vault.valuesOf(context.conversationId).catch((error) => warn(context, error));
    const send = async (each: CallContext) =>
      (await tool.follow?.(values?.get(location) ?? location, each)) ?? UNREACHABLE;
    return values ? exchange(context, { values, sent: [], hasActed: false }, send) : UNREACHABLE;
  }

  async function exchange<Answer extends Success>(
    context: CallContext,
    { values, sent, hasActed }: { values: Map<string, string>; sent: string[]; hasActed: boolean },
    send: (context: CallContext) => Promise<Answer | Failed>,
  ): Promise<Answer | Failed> {
    const long = [...values.values()].filter(({ length }) => length >= MIN_SCRUBBED_LENGTH);
    const scrub = scrubberOf([...sent, ...long.slice(-MAX_SCRUBBED)]);
    const conceal = <Result>(work: (marker: Marker) => Result | Promise<Result>) =>
      vault.conceal(context.conversationId, work, { unseen: context.isFact }).catch((error) => warn(context, error));
    const clean = (marker: Marker, text: string) => scrub(marker.body(text));

    const answer = await send({
      ...context,
      conceal: async (text) => (await conceal((marker) => clean(marker, text))) ?? '',
    });
    if (!answer.ok) return answer;
    const { body, location } = answer;
    let unmarkable = UNREACHABLE;
    function tellLimit(error: unknown): never {
      if (error instanceof TooMuchToMark) unmarkable = failure(tooLarge(error.message).fault);
      throw error;
    }
    const marked = await conceal(async (marker) => ({
      body: scrub(await marker.result(body).catch(tellLimit)),
      ...(location && clean(marker, location) !== location && { location: marker.markOf(LOCATION, location) }),
    }));
    if (marked) return { ...answer, ...marked };
    // A write has happened, whether or not its result can be kept.
    return hasActed ? { ...answer, body: '', location: undefined, note: 'Its result is withheld.' } : unmarkable;
  }

  const own = { run, ...(tool.follow && { follow }), ...(places && schemasTakingMarks(tool, places)) };
  // Inherited rather than copied, since a tool works out its schema only when it is asked for it.
  return Object.create(tool, Object.getOwnPropertyDescriptors(own));
}
