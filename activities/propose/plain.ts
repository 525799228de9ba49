// The first proposer: a message that is wholly an answer or one typed value needs no model.
import type { Conversation } from '../../protocol/conversation.js';
import type { Proposal } from '../../protocol/transcript.js';
import type { Services } from '../services.js';
import { checkArguments, withValueAt } from '../tools/arguments.js';
import type { Catalog } from '../tools/tool.js';
import { kindOf, readAnswer, readValue, type Speaker } from '../values/index.js';
import { wordsOfName } from '../wording/labels.js';
import { type OpenParameter, openParametersOf } from '../wording/open-parameters.js';
import type { Proposer } from './proposer.js';

/** Free text that is often all digits. */
const NUMBER_LIKE = /\b(id|code|number|no|nr|num|phone|account|zip|postcode|pin|ref|reference|year|amount)$/;

export function plainProposer({ config, catalog }: Pick<Services, 'config' | 'catalog'>): Proposer {
  return async ({ step, message, conversation, now, timeZone, language }) => {
    if (step > 0 || !message || message.attachments?.length || message.tool || message.outputSchema) return undefined;
    const speaker = { now, timeZone, language, wording: config.wording };
    const said = readAnswer(message.text, speaker);
    const calls =
      valueCall(message.text, openParametersOf(conversation.tasks, catalog), speaker) ??
      (said === 'refresh' ? freshReads(conversation, catalog) : undefined);
    // "Cancel" may be one of the choices that were asked about.
    const answer = said === 'refresh' || (said === 'drop' && calls) ? undefined : ifAwaited(said, conversation);
    if (!answer && !calls) return undefined;
    return { by: 'plain', ...(answer && { answer }), ...(calls && { calls }) };
  };
}

function ifAwaited(answer: Proposal['answer'], { waits, tasks, awaitingContinuation }: Conversation) {
  const confirming = waits.some(({ waitingFor }) => waitingFor === 'user');
  return confirming || (answer === 'drop' ? tasks.length > 0 : awaitingContinuation) ? answer : undefined;
}

function valueCall(text: string, open: OpenParameter[], speaker: Speaker): Proposal['calls'] {
  const readings = open.flatMap(({ name, tool, schema }) => {
    const reading = readValue(text, schema, speaker);
    if (!reading) return [];
    const args = withValueAt(tool, {}, name, reading.value);
    return [{ tool, args, fits: checkArguments(tool, args).invalid.length === 0 }];
  });
  const fitting = readings.filter(({ fits }) => fits);
  // A value that breaks a range is proposed too, so that it is explained, unless it could have been meant as free text.
  const [only, another] = fitting.length > 0 ? fitting : readings;
  if (!only || another) return undefined;
  const freeText = open.filter(({ schema }) => kindOf(schema) === 'text');
  const couldBeText = ({ name }: OpenParameter) =>
    !only.fits || (/^\d+$/.test(text.trim()) && NUMBER_LIKE.test(wordsOfName(name)));
  return freeText.some(couldBeText) ? undefined : [{ name: only.tool.name, arguments: JSON.stringify(only.args) }];
}

function freshReads({ lastReply }: Conversation, catalog: Catalog): Proposal['calls'] {
  const reads = lastReply?.calls.filter(({ tool }) => catalog.find(tool)?.effect === 'read') ?? [];
  if (reads.length === 0) return undefined;
  return reads.map(({ tool, args }) => ({ name: tool, arguments: JSON.stringify(args), fresh: true }));
}
