// What a run's history says, read without the workflow code that wrote it.
import type { WorkflowClient } from '@temporalio/client';
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import type { temporal } from '@temporalio/proto';
import { SEND_UPDATE, SIGNAL_NAMES } from '../protocol/names.js';
import { readSignal } from '../protocol/read-signal.js';
import { givenId, type Item, sentMessage, signalId } from '../protocol/steps.js';
import { HISTORY_VERSION, patchIdOf } from '../protocol/version.js';
import { UsageError } from '../support/errors.js';
import { childOf, listOf } from '../support/json.js';
import { isEncrypted } from './encryption.js';
import { unlessNotFound } from './runs.js';

type Event = temporal.api.history.v1.IHistoryEvent;

/** Temporal's own search attribute, which lists the ids that a run has passed to `patched`. */
const VERSION_ATTRIBUTE = 'TemporalChangeVersion';

/** A visibility query for the runs that today's workflow code has not marked: older ones, and those that have just begun. */
export const UNMARKED = `(${VERSION_ATTRIBUTE} IS NULL OR ${VERSION_ATTRIBUTE} != '${patchIdOf(HISTORY_VERSION)}')`;

/** A change to a run's inbox. */
export type InboxEvent =
  | { type: 'carried'; items: Item[] }
  | { type: 'received'; item: Item }
  | { type: 'answered'; id: string }
  | { type: 'refused'; ids: unknown[] };

export interface RunHistory {
  /** The `HISTORY_VERSION` of the code that the run needs. */
  version: number;
  inboxEvents: InboxEvent[];
}

/** Nothing if Temporal no longer has the run. */
export async function fetchHistory(
  client: WorkflowClient,
  { workflowId, runId }: Record<'workflowId' | 'runId', string>,
) {
  const history = await unlessNotFound(client.getHandle(workflowId, runId).fetchHistory());
  return history && readHistory(client, runId, history.events ?? []);
}

export async function readHistory(client: WorkflowClient, runId: string, events: Event[]): Promise<RunHistory> {
  const decoded = await decodeAll(client, events);
  const start = events[0]?.workflowExecutionStartedEventAttributes;
  const input = readValue(decoded[0]?.[0]);
  const version = versionOf(events, input);
  // As the workflow of that version names the signals that came with no id.
  let unnamed = Number(childOf(input, 'received') ?? 0);
  const nextId = (payload: unknown) =>
    version === 1 ? `${runId}-${++unnamed}` : signalId(start?.firstExecutionRunId ?? runId, ++unnamed, payload);

  const inboxEvents = events.flatMap((event, index): InboxEvent[] => {
    const payloads = decoded[index] ?? [];
    if (index === 0) return [{ type: 'carried', items: listOf(childOf(input, 'inbox')) as Item[] }];
    const signal = event.workflowExecutionSignaledEventAttributes;
    const update = event.workflowExecutionUpdateAcceptedEventAttributes?.acceptedRequest;
    if (!signal && !update) return payloads.map(readValue).flatMap(endingsIn);

    const isSent = update?.input?.name === SEND_UPDATE;
    const name = isSent ? 'message' : SIGNAL_NAMES.find((known) => known === signal?.signalName);
    if (!name) return [];
    const value = payloads[0] && readSignal(payloads[0]);
    const payload = isSent ? sentMessage(value, update.meta?.updateId) : value;
    const id = givenId(name, payload) ?? nextId(payload);
    return [{ type: 'received', item: { id, name, payload, receivedAt: timeOf(event) } }];
  });
  return { version, inboxEvents };
}

/** Every signal that a run took, answered or not. */
export const signalsOf = (events: InboxEvent[]): Item[] =>
  events.flatMap((event) => (event.type === 'carried' ? event.items : event.type === 'received' ? event.item : []));

/** The counterpart of `requireCurrentHistory`. A run that no worker has worked on suits any code that knows its input. */
function versionOf(events: Event[], input: unknown): number {
  const marks = events.flatMap((event) => {
    const fields = event.upsertWorkflowSearchAttributesEventAttributes?.searchAttributes?.indexedFields;
    return listOf(readValue(fields?.[VERSION_ATTRIBUTE]));
  });
  const marked = marks.map((mark) => Number(/\d+$/.exec(String(mark)))).find((n) => marks.includes(patchIdOf(n)));
  if (marked) return marked;
  if (events.some((event) => event.workflowTaskCompletedEventAttributes)) return 1;
  const continued = events[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId;
  return continued ? Number(childOf(input, 'version') ?? 1) : HISTORY_VERSION;
}

/** A commit's result holds its reply, and the request to refuse an overflow lists the signals. */
function endingsIn(value: unknown): InboxEvent[] {
  const id = childOf(childOf(value, 'reply'), 'messageId');
  if (typeof id === 'string') return [{ type: 'answered', id }];
  const ids = childOf(value, 'messageIds');
  return Array.isArray(ids) ? [{ type: 'refused', ids }] : [];
}

function payloadsOf(event: Event): Payload[] {
  const holder =
    event.workflowExecutionStartedEventAttributes?.input ??
    event.workflowExecutionSignaledEventAttributes?.input ??
    event.workflowExecutionUpdateAcceptedEventAttributes?.acceptedRequest?.input?.args ??
    event.activityTaskScheduledEventAttributes?.input ??
    event.activityTaskCompletedEventAttributes?.result ??
    event.markerRecordedEventAttributes?.details?.result;
  return holder?.payloads ?? [];
}

/**
 * Each event's payloads. A signal under an unknown key stays encrypted, and is refused as unreadable. But if nothing
 * can be decrypted, it is this worker that has the wrong key, and it must not take the signals for lost.
 */
async function decodeAll({ options }: WorkflowClient, events: Event[]): Promise<Payload[][]> {
  const codecs = options.dataConverter.payloadCodecs?.toReversed() ?? [];
  async function decode(payload: Payload) {
    let payloads = [payload];
    for (const codec of codecs) payloads = await codec.decode(payloads).catch(() => payloads);
    return payloads[0] ?? payload;
  }
  const stored = events.map(payloadsOf);
  const decoded = await Promise.all(stored.map((payloads) => Promise.all(payloads.map(decode))));
  const locked = decoded.flat().filter(isEncrypted).length;
  if (locked > 0 && (locked === stored.flat().filter(isEncrypted).length || decoded[0]?.some(isEncrypted))) {
    throw new UsageError('Its history is encrypted with a key that is not in ERRAND_ENCRYPTION_KEY.');
  }
  return decoded;
}

function readValue(payload: Payload | undefined): unknown {
  try {
    return payload && defaultPayloadConverter.fromPayload(payload);
  } catch {
    return undefined;
  }
}

const timeOf = ({ eventTime }: Event) => Number(eventTime?.seconds) * 1000 + Math.floor((eventTime?.nanos ?? 0) / 1e6);
