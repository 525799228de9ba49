// The first proposer: a message that is wholly an answer or one typed value needs no model.

import type { Conversation } from '../../protocol/conversation.js';
import { forUser } from '../../protocol/conversation.js';
import type { Catalog } from '../../protocol/tool.js';
import type { Proposal } from '../../protocol/transcript.js';
import { acceptArguments, withValueAt } from '../language/schema/arguments.js';
import { wordsOfName } from '../language/schema/names.js';
import {
  kindOf,
  readAgreement,
  readAnswer,
  readOrdinal,
  readValue,
  type Speaker,
  saysSkip,
} from '../language/values/index.js';
import { actionOf } from '../language/wording/labels.js';
import { type OpenParameter, openParametersOf } from '../language/wording/open-parameters.js';
import { voiceOf } from '../language/wording/voice.js';
import type { TurnContext } from '../prompt/turn-context.js';
import type { Services } from '../services.js';
import type { Proposer } from './proposer.js';

/** Free text that is often all digits. */
const NUMBER_LIKE = /\b(id|code|number|no|nr|num|phone|account|zip|postcode|pin|ref|reference|year|amount)$/;

export function plainProposer({ config, catalog }: Pick<Services, 'config' | 'catalog'>): Proposer {
  return async (turn) => {
    const { step, message, conversation, now, timeZone, language } = turn;
    if (step > 0 || !message || message.attachments?.length || message.tool || message.outputSchema) return undefined;
    const speaker = { now, timeZone, language, wording: config.wording };
    // Agreement comes first, since "cancel it" agrees to a cancellation.
    const said = agreementIn({ config, catalog }, turn) === 'only' ? 'yes' : readAnswer(message.text, speaker);
    // After the model's own question, only the model can tell which of the two a yes answers. A no is safe either way.
    if (conversation.sideQuestion && said === 'yes') return undefined;
    const calls =
      valueCall(message.text, openParametersOf(conversation.tasks, catalog), speaker) ??
      skipCalls(message.text, conversation, speaker) ??
      (said === 'refresh' ? freshReads(conversation, catalog) : undefined);
    // "Cancel" may be one of the choices that were asked about.
    const answer = said === 'refresh' || (said === 'drop' && calls) ? undefined : ifAwaited(said, conversation);
    if (!answer && !calls) return undefined;
    return { by: 'plain', ...(answer && { answer }), ...(calls && { calls }) };
  };
}

/** How far the message that began the turn agrees to the calls that wait for the user, as code reads it. */
export function agreementIn({ config, catalog }: Pick<Services, 'config' | 'catalog'>, turn: TurnContext) {
  const { step, message, conversation, now, timeZone, language } = turn;
  const waits = forUser(conversation);
  if (step > 0 || !message || waits.length === 0) return undefined;
  const shown = waits.map(({ tool: name, args }) => {
    const tool = catalog.find(name);
    const { confirmation = '' } = tool?.override ?? {};
    const template = typeof confirmation === 'string' ? confirmation : Object.values(confirmation).join('\n');
    return { name, args, template, summary: actionOf(name, tool, voiceOf(config, language)) };
  });
  return readAgreement(message.text, { now, timeZone, language, wording: config.wording }, shown);
}

function ifAwaited(answer: Proposal['answer'], { waits, tasks, awaitingContinuation }: Conversation) {
  const confirming = waits.some(({ waitingFor }) => waitingFor === 'user');
  return confirming || (answer === 'drop' ? tasks.length > 0 : awaitingContinuation) ? answer : undefined;
}

function valueCall(text: string, open: OpenParameter[], speaker: Speaker): Proposal['calls'] {
  const readings = open.flatMap((parameter) => {
    const { name, tool, schema } = parameter;
    const reading = readValue(text, schema, speaker);
    if (!reading) return [];
    const args = withValueAt(tool, {}, name, reading.value);
    return [{ parameter, args, value: reading.value, fits: acceptArguments(tool, args).invalid.length === 0 }];
  });
  // A value that breaks a range is proposed too if nothing else takes it, so that it is explained.
  const fitting = readings.filter(({ fits }) => fits);
  const [only, another] = fitting.length > 0 ? fitting : readings;
  if (!only || another) return undefined;
  if (open.some((other) => other !== only.parameter && mayBeMeantFor(other, text.trim(), only))) return undefined;
  return [{ name: only.parameter.tool.name, arguments: JSON.stringify(only.args) }];
}

/** Whether a text that rules read for one parameter could be a person's answer to another, which they cannot read. */
function mayBeMeantFor(
  { name, schema }: OpenParameter,
  text: string,
  read: { value: unknown; fits: boolean },
): boolean {
  const kind = kindOf(schema);
  if (kind === 'text') return !read.fits || (/^\d+$/.test(text) && NUMBER_LIKE.test(wordsOfName(name)));
  if (typeof read.value !== 'number') return false;
  // "At seven", "14.30", "the 5th", "5.03"
  if (kind === 'time') return read.value < 24;
  return (kind === 'date' || kind === 'date-time') && (readOrdinal(text) !== undefined || /^\d\d?\.\d\d/.test(text));
}

function skipCalls(text: string, { tasks }: Conversation, speaker: Speaker): Proposal['calls'] {
  const held = tasks.filter(({ invalid }) => invalid);
  if (held.length === 0 || !saysSkip(text, speaker)) return undefined;
  return held.map(({ tool, collectedParams }) => ({
    name: tool,
    arguments: JSON.stringify(collectedParams),
    asIs: true,
  }));
}

function freshReads({ lastReply, lastCalls }: Conversation, catalog: Catalog): Proposal['calls'] {
  const reads = lastReply?.calls.filter(({ tool }) => catalog.find(tool)?.effect === 'read') ?? [];
  // A very long reply is kept without its long arguments, and a read without them would answer another question.
  const isBare = ({ args }: { args: object }) => Object.keys(args).length === 0;
  const lostArgs = reads.some(
    (read) => isBare(read) && lastCalls.some((last) => last.tool === read.tool && !isBare(last)),
  );
  if (reads.length === 0 || lostArgs) return undefined;
  return reads.map(({ tool, args, status }) => {
    // A reply has the arguments that a hook left, and `lastCalls` those that it was given.
    const isLast = status === 'ok' && reads.filter((read) => read.tool === tool).length === 1;
    const proposed = isLast ? lastCalls.find((last) => last.tool === tool)?.args : undefined;
    return { name: tool, arguments: JSON.stringify(proposed ?? args), fresh: true };
  });
}
