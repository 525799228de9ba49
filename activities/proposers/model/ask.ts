// One whole response from one model: shrunk until the request fits, continued until the answer ends.

import type { Endpoint } from '../../../protocol/config/model.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { providerOf } from '../../models/client.js';
import { attachmentsOf, type Completion, type ModelRequest, type Revision } from '../../models/exchange.js';
import { ModelFailure } from '../../models/failure.js';
import { plausibleRoom, requestTokens, roomOf } from '../../models/tokens.js';
import { isWrittenCall, untilWrittenCall, writtenCallFailure } from '../../models/written-call.js';
import { buildRequest } from '../../prompt/build-request.js';
import { type ModelStep, passed, Stopped, send } from '../../prompt/send.js';

const MAX_SHRINKS = 4;
const SHRINK_TO = 0.6;
const CONTINUE = 'Your answer was cut off. Continue exactly where it stopped, repeating nothing.';
const BE_BRIEF = 'Your response ran out of room, so none of it was used. Respond again, more briefly.';

/** Throws a `ModelFailure` if this model gives no usable response. */
export async function askOne(step: ModelStep, endpoint: Endpoint, revisions: Revision[]): Promise<Proposal> {
  const { turn } = step;
  const { request, record, completion: first } = await respond(step, endpoint, revisions);
  let completion = first;
  for (let round = 0; completion.finish === 'length' && round < step.model.continuations; round++) {
    const draft = completion.calls.length > 0 ? '' : completion.text;
    if (!draft) turn.stream.reset();
    const next = await respond(step, endpoint, [...revisions, { draft, note: draft ? CONTINUE : BE_BRIEF }]);
    completion = { ...next.completion, text: draft + next.completion.text };
  }

  return { by: 'model', ...record, ...(await contentOf(step, endpoint, usable(step, request, completion))) };
}

/** Without the calls that were not allowed, since some servers ignore `tool_choice`, and without any written as text. */
function usable({ turn }: ModelStep, { tools, toolChoice }: ModelRequest, completion: Completion): Completion {
  const mayCall = tools.length > 0 && toolChoice !== 'none';
  const calls = mayCall ? completion.calls : [];
  if (!isWrittenCall(completion.text, tools)) return { ...completion, calls };
  if (mayCall && calls.length === 0) throw writtenCallFailure();
  turn.stream.reset();
  return { ...completion, calls, text: '' };
}

async function respond(step: ModelStep, endpoint: Endpoint, revisions: Revision[]) {
  const { turn, memo } = step;
  let room = memo.rooms.get(endpoint) ?? roomOf(endpoint);
  for (let shrinks = 0; ; ) {
    const { request, record } = await buildRequest(step, { endpoint, room, revisions });
    // Where the model cannot take images or files, attachments are shown as text, or said to be unusable.
    const canDropFiles = hasBinaryFiles(request) && !memo.textOnly.has(endpoint);
    if (canDropFiles && requestTokens(request) > room) {
      memo.textOnly.add(endpoint);
      continue;
    }
    try {
      const completion = await send(step, endpoint, request, untilWrittenCall(turn.stream));
      if (shrinks > 0) memo.rooms.set(endpoint, plausibleRoom(endpoint, room));
      return { request, record, completion };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const isTooLong = error.kind === 'overflow';
      if (isTooLong && shrinks++ < MAX_SHRINKS) room = Math.floor(requestTokens(request) * SHRINK_TO);
      else if (canDropFiles && (isTooLong || error.kind === 'invalid')) memo.textOnly.add(endpoint);
      else throw error;
      turn.stream.reset();
    }
  }
}

const hasBinaryFiles = ({ entries, files }: ModelRequest) =>
  attachmentsOf(entries).some(({ id }) => files?.get(id)?.some(({ type }) => type !== 'text'));

async function contentOf(step: ModelStep, endpoint: Endpoint, completion: Completion): Promise<Omit<Proposal, 'by'>> {
  const { finish } = completion;
  const hasText = Boolean(completion.text.trim());
  if (finish === 'filtered' || (finish === 'refusal' && !hasText)) throw new Stopped('blocked', 'refusal');
  // Arguments that were cut off may still parse, and then mean something else.
  if (finish === 'length' && (completion.calls.length > 0 || !hasText)) throw new Stopped('error', 'length');

  const made = finish === 'stop' ? completion.calls.filter(({ name }) => name) : [];
  const { text, calls } = await passed(step, 'response', {
    text: completion.text,
    calls: made.map(({ name, arguments: args }) => ({ name, arguments: args })),
  });
  const own = (data: Completion['extras']) => data && { provider: providerOf(endpoint), data };
  const extras = own(completion.extras);
  if (calls.length > 0) {
    const signed = calls.map((call, index) => ({ ...call, extras: own(made[index]?.extras) }));
    return { text: text.trim() ? text : undefined, calls: signed, extras };
  }
  if (text.trim()) return { text, extras, stopReason: finish === 'stop' ? undefined : finish };
  if (step.turn.outcomes.some(({ builtin }) => !builtin)) return { ending: 'outcomes' };
  throw new ModelFailure('transient', 'the response was empty');
}
