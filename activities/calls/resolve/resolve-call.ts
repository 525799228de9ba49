// From the values that a proposer gave to a call that is complete, or to what it still lacks.

import type { Args } from '../../../protocol/reply.js';
import type { ProposedCall } from '../../../protocol/steps.js';
import type { Tool } from '../../../protocol/tool.js';
import type { ShownCall } from '../../../protocol/transcript.js';
import { objectOf } from '../../../support/json.js';
import {
  missingArguments,
  schemaAt,
  valueAt,
  withChild,
  withDefaults,
  withValueAt,
} from '../../language/schema/arguments.js';
import { withoutLastIndices } from '../../language/schema/leaves.js';
import { requirementsOf } from '../../language/wording/requirements.js';
import { voiceOf } from '../../language/wording/voice.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import { newCallId } from '../authorize.js';
import { lacksBound } from '../bind.js';
import type { Ending, Scope } from '../scope.js';
import { applyChoices, groundsWithOffer } from './choices.js';
import type { Grounds } from './grounds.js';
import type { Given } from './match-tasks.js';
import { type Merged, mergeParams } from './merge-params.js';
import { stillRefused } from './still-refused.js';

export interface Resolving extends Scope {
  turn: TurnContext;
  grounds: Grounds;
  attachments(): Promise<string[]>;
  /** The values come from the user or the caller, so they need no grounding. */
  trusted: boolean;
  /** Code has found agreement in the message, so a call that differs from one shown is another request. */
  agrees: boolean;
}

/** `note` and `refusal` are what the model is told if the call does not run. */
export interface Resolved extends Pick<ShownCall, 'note' | 'refusal' | 'reason' | 'rule' | 'extras'> {
  call: ProposedCall;
}

export const refusedAs = (call: ProposedCall, { status, fault, rule, reason, body }: Ending): Resolved => ({
  call: { ...call, refused: { status, fault, rule } },
  refusal: `Not run. ${body}`,
  reason,
  rule,
});

/** Merges, validates and grounds the values of one call. */
export async function resolveCall(resolving: Resolving, wanted: Given): Promise<Resolved> {
  const { tool, given, open } = wanted;
  const { turn, grounds, trusted, attachments } = resolving;
  const builtin = tool.kind === 'builtin';
  const base = open?.args ?? {};
  const accepted = await mergeParams({
    tool,
    base,
    given,
    timeZone: turn.timeZone,
    attachments,
    grounds: trusted || builtin ? undefined : groundsWithOffer(grounds, open?.offer),
  });
  const unsure = Object.keys(wanted.hints ?? {});
  const progress = accepted.progress || unsure.length > 0;
  const inherited = open ? accepted.args : inherit(tool, { merged: { ...accepted, progress }, given, turn });
  // After "next Friday" the earlier day is not wanted, whichever Friday is.
  const settled = unsure.reduce((args, path) => withValueAt(tool, args, path, undefined), inherited);
  const unmarked = await withoutFaultyMarks(resolving, tool, { ...accepted, args: settled });
  const callId = newCallId();
  const hinted = wanted.asIs ? {} : { ...open?.hints, ...wanted.hints };
  const chosen = await applyChoices(resolving, { callId, tool, args: unmarked.merged.args, hints: hinted });
  const merged = { ...unmarked.merged, args: chosen.args, invalid: [...unmarked.merged.invalid, ...chosen.invalid] };
  const { offer, refusal } = chosen;
  const { args } = merged;
  const missing = missingArguments(tool, args);
  // A value that was refused is never just left out: the call would then be about something else.
  const unsettled = [...merged.ungrounded, ...unsure.filter((path) => valueAt(tool, args, path) === undefined)];
  const unanswered = [...unsettled, ...stillRefused(wanted, merged, { trusted })].filter(
    (path) => !missing.includes(path),
  );
  const invalid = [...new Set([...merged.invalid, ...unanswered])];
  const ungrounded = invalid.filter(
    (path) => !merged.invalid.includes(path) && [...unsettled, ...(open?.ungrounded ?? [])].includes(path),
  );
  const call: ProposedCall = {
    callId,
    tool: tool.name,
    args,
    effect: tool.effect,
    continues: open?.callId,
    ...(builtin && { builtin }),
    ...(tool.kind === 'client' && { client: true }),
    ...(tool.override.sets && { sets: true }),
    ...(open && (progress || wanted.progress) && { progress: true }),
  };
  if (refusal) return refusedAs(call, refusal);
  // No answer can supply a bound value, so such a call goes on to be refused without a question.
  if (missing.length + invalid.length === 0 || lacksBound(tool, resolving.context.context)) {
    return { call: { ...call, args: withDefaults(tool, args) } };
  }

  const hints = Object.entries(hinted).filter(([path]) => valueAt(tool, args, path) === undefined);
  const notes = [
    ...unmarked.notes,
    ...(offer?.choices ? [`The user may choose ${offer.parameter} from: ${JSON.stringify(offer.choices)}.`] : []),
  ];
  const slipped = !trusted && merged.invalid.length + merged.ungrounded.length > 0;
  return {
    call: {
      ...call,
      ...(missing.length > 0 && { missing }),
      ...(invalid.length > 0 && { invalid }),
      ...(ungrounded.length > 0 && { ungrounded }),
      ...(offer && { offer }),
      ...(hints.length > 0 && { hints: Object.fromEntries(hints) }),
      ...(slipped && { slip: true }),
    },
    note: [noteOn(resolving, tool, { ...merged, missing: [...missing, ...unanswered] }), ...notes].join(' '),
  };
}

/** An erased value is asked for again like one that nobody gave. `notes` tell the model what no schema would. */
async function withoutFaultyMarks({ privacy, turn, grounds, trusted }: Resolving, tool: Tool, merged: Merged) {
  const isGiven = async (mark: string) => trusted || grounds.holds(mark);
  const faults = await privacy?.faultsIn(turn.conversationId, tool.name, merged.args, isGiven);
  if (!faults) return { merged, notes: [] };
  const placesOf = (found: string[][]) => [
    ...new Map(found.map(withoutLastIndices).map((keys) => [keys.join('.'), keys])),
  ];
  const [invalid, erased] = [placesOf([...faults.invalid, ...faults.misplaced]), placesOf(faults.erased)];
  return {
    merged: {
      ...merged,
      args: [...invalid, ...erased].reduce((args, [, keys]) => objectOf(withChild(args, keys, undefined)), merged.args),
      invalid: [...merged.invalid, ...invalid.map(([path]) => path)],
      ungrounded: [...merged.ungrounded, ...erased.map(([path]) => path)],
    },
    notes: [
      ...placesOf(faults.misplaced).map(([path]) => `That private value may not be sent as ${path}.`),
      ...erased.map(([path]) => `The private value for ${path} is not kept any more, so the user must give it again.`),
    ],
  };
}

/** Tells the model what is wrong with its values, and what to do next. */
function noteOn(
  { config, now }: Resolving,
  tool: Tool,
  { invalid, ungrounded, missing }: Merged & { missing: string[] },
): string {
  const lacking = missing.filter((path) => !invalid.includes(path) && !ungrounded.includes(path));
  const faults = [
    ...invalid.map((path) => {
      const rule = requirementsOf(schemaAt(tool, path) ?? {}, voiceOf(config, 'en'), now, { forModel: true });
      return `Invalid: ${path}${rule && `, which must be ${rule}`}.`;
    }),
    ...(ungrounded.length > 0
      ? [`Removed, because neither the user nor a result gave the value of: ${ungrounded.join(', ')}.`]
      : []),
    ...(lacking.length > 0 ? [`Missing: ${lacking.join(', ')}.`] : []),
  ];
  const required = missingArguments(tool, {});
  const hasOptional = [...invalid, ...ungrounded].some((path) => !required.includes(path));
  const advice =
    invalid.length + ungrounded.length > 0
      ? `Call it again with the right value, looked up if need be${hasOptional ? ', or with null to do without it' : ''}. If only the user can know it, ask them.`
      : 'The user is asked for this. Call it again once they have answered.';
  return ['Not run yet.', ...faults, ...(tool.kind === 'builtin' ? [] : [advice])].join(' ');
}

/** "And for Latvia?": a read that gives some values takes the required rest from the tool's last call. */
function inherit(tool: Tool, { merged, given, turn }: { merged: Merged; given: Args; turn: TurnContext }): Args {
  const last = turn.conversation.lastCalls.find((call) => call.tool === tool.name);
  if (!last || tool.effect === 'write' || !merged.progress) return merged.args;
  const defaulted = Object.keys(withDefaults(tool, merged.args)).filter((name) => !Object.hasOwn(merged.args, name));
  const lacking = [...missingArguments(tool, merged.args), ...defaulted];
  // A value that was cleared or refused was meant to change, so the old one would answer another question.
  const unmentioned = lacking.filter((path) => valueAt(tool, given, path) === undefined);
  return unmentioned.reduce((args, path) => withValueAt(tool, args, path, valueAt(tool, last.args, path)), merged.args);
}
