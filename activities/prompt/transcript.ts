// A turn's step records as the model's transcript.

import type { CallOutcome } from '../../protocol/call.js';
import { argsAsProposed } from '../../protocol/call.js';
import { shownCalls } from '../../protocol/records.js';
import type { Annotations, Entry, ShownCall, StepRecord } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';
import { parseJson } from '../../support/json.js';
import { JSON_STRING } from '../models/call-arguments.js';

const NOT_RUN = 'Not run.';
const STRING_OR_SPACE = new RegExp(String.raw`(${JSON_STRING})|\s+`, 'g');

/**
 * The turn so far as the model sees it. Every call is followed by its result, or by why it has none. More records and
 * outcomes never change what a request has shown: a call that ends later appears again, with its result.
 */
export function entriesOf(records: StepRecord[], outcomes: CallOutcome[]): Entry[] {
  const [first = [], ...later] = byRequest(records, outcomes);
  const proposed = new Set(shownCalls(records).map(({ callId }) => callId));
  // A wait that ran out before the turn began belongs before the turn's message.
  const lapsed = first.filter(({ callId, status, fault }) => status === 'skipped' && !fault && !proposed.has(callId));
  const entries = asExchange(lapsed);
  let ended = first.filter((outcome) => !lapsed.includes(outcome));

  for (const [index, record] of records.entries()) {
    if (record.kind === 'input') entries.push(...messageOf(record));
    const isRequest = record.kind === 'proposal' && record.proposal.told !== undefined;
    if (record.kind === 'proposal') {
      const { told, model, extras } = record.proposal;
      annotate(entries, { notes: told?.notes, offered: model?.offered });
      if (isRequest) ended = later.shift() ?? [];
      // Text beside a call is left out: if the user saw it, it is part of the turn's reply.
      if (record.calls.length > 0) {
        entries.push({ role: 'assistant', text: '', extras, calls: record.calls.map(entryCallOf) });
        entries.push(...record.calls.map((call) => resultOf(call, ended)));
      }
    }
    if (index === 0 || isRequest) {
      const inPlace = new Set(shownCalls(untilNextRequest(records, index)).map(({ callId }) => callId));
      entries.push(...asExchange(ended.filter(({ callId }) => !inPlace.has(callId))));
    }
  }
  return entries;
}

const requestsIn = (records: StepRecord[]) =>
  records.flatMap((record) => (record.kind === 'proposal' && record.proposal.told) || []);

/** The outcomes that each request was the first to show, and then those that none has shown. */
function byRequest(records: StepRecord[], outcomes: CallOutcome[]): CallOutcome[][] {
  const shown = requestsIn(records).map(({ ended }) => outcomes.filter(({ callId }) => ended.includes(callId)));
  return [...shown, unshown(records, outcomes)];
}

/** The outcomes that no request has shown yet. */
export function unshown(records: StepRecord[], outcomes: CallOutcome[]): CallOutcome[] {
  const shown = new Set(requestsIn(records).flatMap(({ ended }) => ended));
  return outcomes.filter(({ callId }) => !shown.has(callId));
}

function untilNextRequest(records: StepRecord[], from: number): StepRecord[] {
  const next = records.findIndex((record, index) => index > from && record.kind === 'proposal' && record.proposal.told);
  return records.slice(from, next < 0 ? undefined : next);
}

/** Adds to the last message or result of `entries`, in place. With none there, the notes are a message of their own. */
export function annotate(entries: Entry[], { notes = {}, offered }: Annotations): void {
  if (Object.keys(notes).length === 0 && !offered) return;
  const last = entries.at(-1);
  const bearer = last && last.role !== 'assistant' ? last : ({ role: 'user', text: '' } as Entry & { role: 'user' });
  if (bearer === last) entries.pop();
  entries.push({ ...bearer, notes: { ...bearer.notes, ...notes }, ...(offered && { offered }) });
}

function messageOf({ input, blocked }: Extract<StepRecord, { kind: 'input' }>): Entry[] {
  if (input.name !== 'message' || blocked) return [];
  const { text, attachments, history = [] } = input.payload;
  return [...history, { role: 'user', text, attachments }];
}

const entryCallOf = ({ id, name, arguments: args, extras }: ShownCall) => ({ id, name, arguments: args, extras });

function resultOf({ id, callId, note }: ShownCall, ended: CallOutcome[]): Entry {
  const view = ended.find((outcome) => outcome.callId === callId)?.view;
  return { role: 'tool', id, text: view === undefined ? (note ?? NOT_RUN) : compact(view) };
}

/** Shows calls that were proposed earlier as if they were proposed now, so that their results can follow. */
function asExchange(outcomes: CallOutcome[]): Entry[] {
  if (outcomes.length === 0) return [];
  const idOf = (callId: string) => wireId([callId, 'ended']);
  const calls = outcomes.map((outcome) => ({
    id: idOf(outcome.callId),
    name: outcome.tool,
    arguments: JSON.stringify(argsAsProposed(outcome)),
  }));
  return [
    { role: 'assistant', text: '', calls },
    ...outcomes.map(({ callId, view }): Entry => ({ role: 'tool', id: idOf(callId), text: compact(view) })),
  ];
}

/** A result's JSON without the white space between its tokens. Lines about its status and headers may come first. */
function compact(view: string): string {
  const start = view.search(/^[{[]/m);
  const json = view.slice(start);
  if (start < 0 || parseJson(json) === undefined) return view;
  return view.slice(0, start) + json.replace(STRING_OR_SPACE, '$1');
}

export const wireId = (seed: unknown) => hashOf(seed).slice(0, 9);
