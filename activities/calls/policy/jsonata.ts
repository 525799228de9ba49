// An expression written in JSONata. It is watched step by step, to bound its time and to notice missing values.
import { setImmediate } from 'node:timers/promises';
import type jsonata from 'jsonata';
import type { PolicyScope } from '../../../protocol/policy.js';
import { UsageError } from '../../../support/errors.js';
import { objectOf } from '../../../support/json.js';
import { CheckFailure } from '../../checks/team-code.js';
import { compileExpression, parseExpression } from '../../language/expression.js';
import type { Evaluation } from './values.js';

type Node = Omit<jsonata.ExprNode, 'type'> & { type: string; predicate?: unknown };

/** Time spent computing. JSONata's own timeout would also count the wait for a `$read`, so it is off. */
const MAX_MS = 2000;
const LIMITS = { timeout: 0, sequence: 100_000 };
/** JSONata never leaves the microtask queue by itself, so other conversations get a turn this often. */
const SLICE_MS = 20;
/** A variable that no expression can spell. */
const WATCHER = 'the watcher';

interface Watcher {
  enter(): Promise<void> | undefined;
  exit(node: Node, result: unknown): void;
}

export async function compileJsonata(where: string, source: string) {
  const expression = await parseExpression(where, source, LIMITS);
  const nodes = nodesOf(expression.ast());
  refuseUnsafe(where, nodes);
  const isMissing = missingTest(nodes);
  const formatTime = await compileExpression('$now', '$fromMillis(now, picture, zone)');

  // JSONata calls what is bound to these two symbols around each node that it evaluates.
  const hook = (name: string, run: (watcher: Watcher, node: Node, result: unknown) => unknown) =>
    expression.assign(
      Symbol.for(`jsonata.__evaluate_${name}`) as unknown as string,
      (node: Node, _input: unknown, frame: jsonata.Environment, result: unknown) =>
        run(frame.lookup(WATCHER), node, result),
    );
  hook('entry', (watcher) => watcher.enter());
  hook('exit', (watcher, node, result) => watcher.exit(node, result));

  async function evaluate({ $read, ...input }: PolicyScope, signal: AbortSignal): Promise<Evaluation> {
    const clock = startClock(signal);
    let complete = true;
    const watcher: Watcher = {
      enter: clock.tick,
      exit(node, result) {
        if (isMissing(node, result)) complete = false;
        if (isInexact(result)) throw new CheckFailure('It met a number past 2^53. Compare long ids as text.');
      },
    };
    const bindings = {
      [WATCHER]: watcher,
      read: (tool: string, args?: Record<string, unknown>) => $read(tool, args).finally(clock.resume),
      // A replay has a clock of its own, which JSONata's two must follow.
      millis: () => input.now,
      now: (picture?: string, zone?: string) => formatTime({ now: input.now, picture, zone }),
    };
    const value = await expression.evaluate(input, bindings).catch((error: unknown) => {
      throw error instanceof CheckFailure ? error : failureOf(error);
    });
    return { value, complete };
  }

  const firstArguments = callsTo(nodes, ['read']).map((call) => call.arguments?.[0]);
  return { evaluate, reads: firstArguments.flatMap((node) => (node?.type === 'string' ? String(node.value) : [])) };
}

function nodesOf(root: Node): Node[] {
  const found = new Set<object>([root]);
  for (const each of found) for (const child of Object.values(each)) if (Object(child) === child) found.add(child);
  return [...found].filter((each): each is Node => 'type' in each);
}

const callsTo = (nodes: Node[], names: string[]) =>
  nodes.filter(({ procedure }) => procedure?.type === 'variable' && names.includes(procedure.value));

const isInexact = (value: unknown) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

function refuseUnsafe(where: string, nodes: Node[]): void {
  if (nodes.some(({ type, value }) => type === 'variable' && value === 'eval')) {
    throw new UsageError(`${where} uses $eval, with which a customer's text could become a rule. Write the rule out.`);
  }
  // JSONata reads these as part of a field's name, so the rule would parse and never hold.
  if (nodes.some(({ type, value }) => type === 'name' && /^[‘’“”„]|\u00a0/.test(value))) {
    throw new UsageError(`${where} has a curly quote or a no-break space. Type a plain one.`);
  }
  if (nodes.some(({ type, value }) => type === 'number' && isInexact(value))) {
    throw new UsageError(`${where} has a number past 2^53. Such numbers are text in a policy: put it in quotes.`);
  }
}

/** Nothing and `null` are no value, unless the expression asks just that: `x != null`, `$count(items[price > 9])`. */
function missingTest(nodes: Node[]) {
  const counted = callsTo(nodes, ['count', 'exists']).map((call): Node | undefined => call.arguments?.[0]);
  // The names within these are still watched, so only a filter that matches nothing is excused.
  const mayBeEmpty = new Set(counted.filter((node) => node?.type === 'path' || node?.predicate));
  const mayBeNull = new Set<Node | undefined>(
    nodes
      .filter(({ type, value }) => type === 'binary' && (value === '=' || value === '!='))
      .map(({ lhs, rhs }) => [lhs, rhs] as Node[])
      .filter((sides) => sides.some(({ type, value }) => type === 'value' && value === null))
      .flat()
      .flatMap((side) => [side, side.steps?.at(-1)]),
  );
  return (node: Node, result: unknown) => {
    if (result === null) return node.type !== 'value' && !mayBeNull.has(node);
    const isEmpty = result === undefined || (Array.isArray(result) && 'sequence' in result && result.length === 0);
    return isEmpty && !mayBeEmpty.has(node);
  };
}

function startClock(signal: AbortSignal) {
  let [spent, nextPause, last] = [0, SLICE_MS, performance.now()];
  const resume = () => {
    last = performance.now();
  };
  const tick = () => {
    signal.throwIfAborted();
    spent += performance.now() - last;
    resume();
    if (spent > MAX_MS) throw new CheckFailure(`It computed for over ${MAX_MS} ms.`);
    if (spent < nextPause) return undefined;
    nextPause = spent + SLICE_MS;
    return setImmediate().then(resume);
  };
  return { tick, resume };
}

/** JSONata's own message may quote a customer's data. */
function failureOf(error: unknown): CheckFailure {
  const { code = 'error', position } = objectOf(error);
  return new CheckFailure(`JSONata ${code}${typeof position === 'number' ? ` at character ${position}` : ''}.`);
}
