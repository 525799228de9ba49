// The catalog under replay. A write never reaches its tool, and a read does only if live reads were asked for.
import { canonical } from '../protocol/canonical.js';
import type { Checks } from '../protocol/checks.js';
import type { RecordedResult } from '../protocol/replay.js';
import type { Args } from '../protocol/reply.js';
import type { Catalog, Tool, ToolResult } from '../protocol/tool.js';
import { givenResult } from './given.js';
import { findFact } from './recorded-facts.js';
import { readingFact } from './recorded-policy.js';
import type { Session } from './session.js';

const STAND_IN = { status: 'skipped', body: 'This is a replay, and no result of this call was recorded.' } as const;
const NEVER_MS = 1e12;

export function recordedCatalog(session: Session, catalog: Catalog): Catalog {
  const replayed = (tool: Tool): Tool =>
    Object.create(tool, { run: { value: runnerOf(session, catalog, tool) }, ...asUnwatchedJob(tool) });
  const byName = new Map([...catalog.tools, ...catalog.builtins].map((tool) => [tool.name, replayed(tool)]));
  // Only `find` leads to a call. The lists serve to describe tools.
  return { ...catalog, find: (name) => byName.get(name) };
}

/** Any job is replayed as a request whose end a later turn brings, so that nothing is started, polled or waited for. */
function asUnwatchedJob({ kind, override }: Tool): PropertyDescriptorMap {
  if (kind !== 'workflow' && !override.finish) return {};
  return { kind: { value: 'remote' }, override: { value: { ...override, finish: { within: NEVER_MS } } } };
}

/** A recorded result has been through the `afterCall` hook already. */
export const recordedChecks = (session: Session, checks: Checks): Checks => ({
  has: checks.has,
  async run(point, value, context) {
    const { served, turn } = session.take;
    const results = [...served, turn.recorded?.ending ?? []].flat();
    const isRecorded = point === 'result' && results.some(({ body }) => body === Object(value).body);
    return isRecorded ? { blocked: false, value } : checks.run(point, value, context);
  },
});

function runnerOf(session: Session, catalog: Catalog, tool: Tool): Tool['run'] {
  return async (args, context, claim) => {
    const { sources, notes } = session.take;
    if (tool.kind === 'builtin') {
      // Errand's own tools act only on the store. One fails if its arguments name a call of the recorded run.
      const result = await tool.run(args, context);
      const recorded = result.ok ? undefined : findResult(session, tool, args);
      return recorded ? resultOf(recorded) : result;
    }
    if (tool.kind !== 'workflow' && tool.effect === 'read' && sources.tools === 'live')
      return tool.run(args, context, claim);

    const conceal = async (text: string) => (await catalog.conceal?.(context.conversationId, text)) ?? text;
    const reading = readingFact.getStore();
    if (reading) {
      const given = givenResult(session.take, tool, { conceal, isFact: true });
      if (given) return given;
      const fact = findFact(session, catalog, matcherOf(tool, args));
      if (!fact) reading.unrecorded.push({ tool: tool.name, args: withoutBound(tool, args) });
      return resultOf(fact?.body === undefined ? STAND_IN : { status: 'ok', body: fact.body });
    }

    // A limit may refuse the claim.
    if (claim && !(await claim())) return resultOf(STAND_IN);
    const given = givenResult(session.take, tool, { conceal });
    if (given) return given;
    const recorded = findResult(session, tool, args);
    if (!recorded) notes.add(tool.effect);
    return resultOf(recorded ?? STAND_IN);
  };
}

const withoutBound = (tool: Tool, sent: Args): Args =>
  Object.fromEntries(Object.entries(sent).filter(([name]) => !(name in tool.settings.bind)));

function matcherOf(tool: Tool, sent: Args) {
  const args = canonical(withoutBound(tool, sent));
  return (recorded: { tool: string; args: Args }) => recorded.tool === tool.name && canonical(recorded.args) === args;
}

/** From this turn, in order. A call that has moved to another turn gets the latest result, else the next. */
function findResult({ take, playback }: Session, tool: Tool, sent: Args): RecordedResult | undefined {
  const isIt = matcherOf(tool, sent);
  const among = (from: number, to?: number) =>
    playback.line.script.turns.slice(from, to).flatMap(({ recorded }) => recorded?.tools.filter(isIt) ?? []);
  const { index, served } = take;
  const found =
    among(index, index + 1).find((result) => !served.has(result)) ?? among(0, index + 1).at(-1) ?? among(index + 1)[0];
  if (found) served.add(found);
  return found;
}

function resultOf({
  status,
  body = '',
  fault,
  httpStatus,
  noStore,
}: Omit<RecordedResult, 'tool' | 'args'>): ToolResult {
  if (status === 'running') return { ok: true, body, httpStatus: 202 };
  if (status === 'ok') return { ok: true, body, httpStatus, reuseFor: noStore ? 0 : Number.MAX_SAFE_INTEGER };
  return {
    ok: false,
    fault: {
      kind: fault ?? 'unavailable',
      detail: body,
      httpStatus,
      mayHaveActed: status === 'unknown',
      transient: false,
      ...(status === 'skipped' && { skipped: true }),
    },
  };
}
