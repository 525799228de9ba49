// The override `choices`: holds a call's values to them, and finds those that the user is to be offered next.

import type { Call } from '../../../protocol/call.js';
import { canonical } from '../../../protocol/canonical.js';
import type { Hint, Task } from '../../../protocol/conversation.js';
import type { Choice, ReadFact, Ruling } from '../../../protocol/policy.js';
import type { Args } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import { messageOf } from '../../../support/errors.js';
import { log } from '../../../support/log.js';
import {
  acceptArguments,
  missingArguments,
  schemaAt,
  valueAt,
  withDefaults,
  withValueAt,
} from '../../language/schema/arguments.js';
import { choicesMeantBy, clockIn, isSameChoice, readChoice } from '../../language/values/index.js';
import { labelOf } from '../../language/wording/labels.js';
import { voiceOf } from '../../language/wording/voice.js';
import { ruledOut } from '../authorize.js';
import { lacksBound } from '../bind.js';
import { type Ending, factReader, policyCallOf, type Scope } from '../scope.js';
import type { Grounds } from './grounds.js';

/** An offer is workflow state. More choices than this still limit the value, but the question does not list them. */
const MAX_OFFERED = 100;
/** How many ways to complete a call are put to the policy, before it counts as refused. */
const MAX_TRIED = 100;

interface Choosing {
  callId: string;
  tool: Tool;
  args: Args;
  hints: Record<string, Hint>;
}

interface Chosen extends Pick<Task, 'offer'> {
  args: Args;
  invalid: string[];
  refusal?: Ending;
}

/** A value that the user was offered is no invention of the model's. */
export const groundsWithOffer = (grounds: Grounds, offer: Task['offer']): Grounds => ({
  ...grounds,
  knows: async (value, ...rest) => offer?.choices?.includes(value) || grounds.knows(value, ...rest),
});

/** Parameters take their turn in the order written, once all those without `choices` are known. */
export async function applyChoices(scope: Scope, { callId, tool, args: given, hints }: Choosing): Promise<Chosen> {
  const parameters = Object.keys(tool.override.choices ?? {});
  const isDue = parameters.length > 0 && missingArguments(tool, given).every((path) => parameters.includes(path));
  if (!isDue || lacksBound(tool, scope.context.context)) return { args: given, invalid: [] };

  const read = once(factReader(scope, { callId }));
  let [args, asked] = [given, ''];
  async function choicesFor(parameter: string, known: Args) {
    asked = parameter;
    const call = policyCallOf(scope, tool, withDefaults(tool, withValueAt(tool, known, parameter, undefined)));
    const choices = await scope.policy.choicesFor(call, parameter, read);
    return choices && [...new Set(choices.flatMap((choice) => asValue(tool, parameter, choice)))];
  }

  let tried = 0;
  /** The ruling on the first completion of the call that the policy allows, or else on the first of all. */
  async function bestRuling(known: Args): Promise<Ruling | undefined> {
    const lacking = missingArguments(tool, known);
    const next = parameters.find((parameter) => lacking.includes(parameter));
    tried++;
    if (!next) return scope.policy.check(policyCallOf(scope, tool, withDefaults(tool, known)), read);
    let refusal: Ruling | undefined;
    for (const choice of (await choicesFor(next, known)) ?? []) {
      if (tried > MAX_TRIED) break;
      const ruling = await bestRuling(withValueAt(tool, known, next, choice));
      if (ruling?.allowed) return ruling;
      refusal ??= ruling;
    }
    return refusal;
  }

  try {
    for (const parameter of parameters) {
      const value = valueAt(tool, args, parameter) ?? undefined;
      if (value === undefined && !hints[parameter] && !missingArguments(tool, args).includes(parameter)) continue;
      const choices = await choicesFor(parameter, args);
      if (!choices) continue;
      const choice = value === undefined ? onlyTime(hints[parameter], choices) : choiceFor(value, choices);
      args = withValueAt(tool, args, parameter, choice);
      if (choice !== undefined) continue;

      // The items of someone else's order are choices too, so the policy has its say before any is shown.
      const ruling = scope.policy.covers(tool.name) ? await bestRuling(args) : undefined;
      scope.context.signal.throwIfAborted();
      if (ruling && !ruling.allowed) return { args, invalid: [], refusal: ruledOut(ruling) };
      const isShown = ruling || !scope.policy.covers(tool.name);
      const offer = { parameter, ...(choices.length <= MAX_OFFERED && { choices: isShown ? choices : [] }) };
      return { args, invalid: value === undefined ? [] : [parameter], offer };
    }
    return { args, invalid: [] };
  } catch (error) {
    // A step that was interrupted runs again. Its failed reads are no reason to refuse.
    scope.context.signal.throwIfAborted();
    const { conversationId } = scope.context;
    log.warn({ conversationId, tool: tool.name, fault: messageOf(error) }, 'Choices failed, so the call is refused');
    const voice = voiceOf(scope.config, scope.language);
    const reason = voice.say('choicesFailed', { label: labelOf(asked, schemaAt(tool, asked) ?? {}, voice) });
    return { args, invalid: [], refusal: ruledOut({ rule: `overrides.${tool.name}.choices.${asked}`, reason }) };
  }
}

/** Refuses a call whose value has ceased to be a choice while it waited for consent, as a time that someone else took. */
export async function refusalByChoices(scope: Scope, tool: Tool, call: Call): Promise<Ending | undefined> {
  if (!call.agreed) return undefined;
  const { callId, proposed: args = call.args } = call;
  const { invalid, refusal } = await applyChoices(scope, { callId, tool, args, hints: {} });
  const [parameter] = invalid;
  if (parameter === undefined) return refusal;
  const schema = schemaAt(tool, parameter) ?? {};
  // A default was filled in after the choices had been applied, so it need never have been among them.
  if (valueAt(tool, args, parameter) === schema.default) return undefined;
  const voice = voiceOf(scope.config, scope.language);
  const reason = voice.say('choiceGone', { label: labelOf(parameter, schema, voice) });
  return ruledOut({ rule: `overrides.${tool.name}.choices.${parameter}`, reason });
}

/** A choice as its parameter takes it, such as 7 for "7". Nothing if the schema refuses it. */
function asValue(tool: Tool, parameter: string, choice: Choice): Choice[] {
  const { valid } = acceptArguments(tool, withValueAt(tool, {}, parameter, choice));
  const value = valueAt(tool, valid, parameter);
  return value === undefined || value === '' ? [] : [value as Choice];
}

const choiceFor = (value: unknown, choices: Choice[]) =>
  choices.find((choice) => isSameChoice(value, choice)) ?? readChoice(String(value), { enum: choices });

/** "At 9" can only be 09:00 if nothing is on offer at 21:00. That one Friday is full does not make the other meant. */
function onlyTime(hint: Hint | undefined, choices: Choice[]): Choice | undefined {
  const days = new Set(hint?.readings?.map((reading) => /^(.*)T/.exec(String(reading))?.[1]));
  const [only, another] = days.size === 1 && hint?.readings?.every(clockIn) ? choicesMeantBy(hint, choices) : [];
  return another === undefined ? only : undefined;
}

/** The policy is asked about each choice, and needs its facts only once. */
function once(read: ReadFact): ReadFact {
  const reads = new Map<string, Promise<unknown>>();
  return (tool, args) => {
    const key = canonical([tool, args]);
    const result = reads.get(key) ?? read(tool, args);
    reads.set(key, result);
    return result;
  };
}
