// Every model request of a turn leaves through here, past the `request` check and the budget.
import type { CheckPoints } from '../../protocol/checks.js';
import type { Endpoint, ModelConfig } from '../../protocol/config/model.js';
import type { Proposal } from '../../protocol/transcript.js';
import { log } from '../../support/log.js';
import { complete } from '../models/complete.js';
import type { Completion, ModelRequest, Output } from '../models/exchange.js';
import { costOf } from '../models/price.js';
import { requestTokens } from '../models/tokens.js';
import type { Services } from '../services.js';
import type { Memo } from './memo.js';
import type { PromptSource } from './source.js';
import { checkContextOf, type TurnContext } from './turn-context.js';

/** One step of a turn, with all that the model proposer needs for it. */
export interface ModelStep extends Services {
  model: ModelConfig;
  sources: PromptSource[];
  turn: TurnContext;
  memo: Memo;
}

/** Ends the step from any depth: no other model, and no rule, may serve in its place. */
export class Stopped extends Error {
  constructor(
    readonly ending: NonNullable<Proposal['ending']>,
    readonly stopReason: string,
  ) {
    super(stopReason);
  }
}

/** What the budget expects a response to take. */
const TYPICAL_OUTPUT_TOKENS = 256;

export async function send(
  step: ModelStep,
  endpoint: Endpoint,
  request: ModelRequest,
  output?: Output,
): Promise<Completion> {
  const checked = step.checks.has('request') ? await checkRequest(step, request) : request;
  checkBudget(step, endpoint, checked);
  const { turn } = step;
  return complete(endpoint, checked, { signal: turn.signal, meter: turn.meter, output, turn });
}

/** The value as the checks of `point` leave it. A block stops the step. */
export async function passed<Point extends 'tools' | 'request' | 'response'>(
  { checks, turn }: Pick<ModelStep, 'checks' | 'turn'>,
  point: Point,
  value: CheckPoints[Point],
): Promise<CheckPoints[Point]> {
  if (!checks.has(point)) return value;
  const verdict = await checks.run(point, value, checkContextOf(turn));
  turn.signal.throwIfAborted();
  if (verdict.blocked) throw new Stopped('blocked', `${point}_blocked`);
  return verdict.value;
}

async function checkRequest(step: ModelStep, request: ModelRequest): Promise<ModelRequest> {
  const { system, entries } = await passed(step, 'request', { system: request.system, entries: request.entries });
  return { ...request, system, entries };
}

function checkBudget({ config, turn }: ModelStep, endpoint: Endpoint, request: ModelRequest): void {
  const { budgetUsd, overBudget } = config.limits;
  if (budgetUsd === undefined) return;
  const output = Math.min(TYPICAL_OUTPUT_TOKENS, endpoint.maxOutputTokens ?? TYPICAL_OUTPUT_TOKENS);
  const spentUsd = turn.spentUsd();
  if (spentUsd + (costOf(endpoint, { input: requestTokens(request), output }) ?? 0) <= budgetUsd) return;
  log.warn(
    { conversationId: turn.conversationId, spentUsd, budgetUsd },
    'The budget does not cover the next model call.',
  );
  if (overBudget === 'stop') throw new Stopped('error', 'budget');
}
