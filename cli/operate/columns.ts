import type { ListedCall } from '../../client/operator/look.js';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import type { Conversations, Push } from '../../store/store.js';
import { type Columns, shortened, timeOf } from '../../support/print.js';

export const conversationColumns: Columns<Awaited<ReturnType<Conversations['list']>>[number]> = {
  CONVERSATION: ({ id }) => id,
  USER: ({ owner }) => owner,
  PHASE: ({ phase }) => phase,
  ATTENTION: ({ attention }) => (attention ? 'needed' : undefined),
  TURNS: ({ turns }) => turns,
  ACTIVE: ({ updatedAt }) => timeOf(updatedAt),
};

export const callColumns: Columns<ListedCall> = {
  CALL: ({ callId }) => callId,
  TIME: ({ at }) => timeOf(at),
  TOOL: ({ tool }) => tool,
  STATUS: ({ status, rule, waitingFor }) =>
    status === 'waiting' && waitingFor ? `waiting for the ${waitingFor}` : rule ? `${status} by ${rule}` : status,
  DETAIL: ({ httpStatus, fault, cached, by, settledBy }) =>
    [httpStatus, fault, cached && 'cached', by && `by ${by}`, settledBy && `settled by ${settledBy}`]
      .filter(Boolean)
      .join(', ') || undefined,
  CONVERSATION: ({ conversationId }) => conversationId,
  ARGUMENTS: ({ args }) => shortened(JSON.stringify(args)),
};

export const pushColumns: Columns<Push> = {
  CHANNEL: ({ channel }) => channel,
  SINCE: ({ at }) => timeOf(at),
  STATUS: ({ abandoned, error }) => (abandoned ? 'abandoned' : error ? 'retrying' : 'queued'),
  ATTEMPTS: ({ attempts }) => attempts,
  ERROR: ({ error }) => error,
  CONVERSATION: ({ conversationId }) => conversationId,
  TURN: ({ turn }) => turn,
};

/** For the table of one conversation's rows. */
export const withinConversation = <Row>({ CONVERSATION: _, ...others }: Columns<Row>) => others;

/** Adds the column only where it tells something. */
export const withAssistant = <Row extends { assistant?: string }>(columns: Columns<Row>, rows: Row[]): Columns<Row> =>
  rows.some(({ assistant }) => assistant)
    ? { ...columns, ASSISTANT: ({ assistant }) => assistant ?? TOP_LEVEL }
    : columns;
