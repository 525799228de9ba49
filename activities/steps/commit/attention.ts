// What staff are told of a turn: the alerts that it raises, and who or what has handed the conversation over.
import { newReasons } from '../../../protocol/attention.js';
import type { Conversation } from '../../../protocol/conversation.js';
import { shownCalls } from '../../../protocol/records.js';
import type { Commit } from '../../../store/store.js';
import { childOf } from '../../../support/json.js';
import type { Services } from '../../services.js';
import type { Ended } from './ended.js';

const MAX_SUMMARY_CHARS = 2000;

export function attentionIn(
  { config, catalog }: Services,
  before: Conversation,
  { conversation, records, opening: { input } }: Ended,
): Pick<Commit, 'alerts' | 'handover'> {
  const by = input.name === 'handover' ? input.payload.by : undefined;
  const call = shownCalls(records).findLast(({ name }) => catalog.find(name)?.control === 'handover');
  const summary = call && childOf(JSON.parse(call.arguments), 'summary');
  // Someone who takes a conversation over needs no alert that it needs them.
  const reasons = newReasons(before, conversation).filter((reason) => reason !== 'handover' || by === undefined);
  return {
    alerts: config.attention && { channel: config.attention.channel, reasons },
    handover: { by, summary: typeof summary === 'string' ? summary.slice(0, MAX_SUMMARY_CHARS) : undefined },
  };
}
