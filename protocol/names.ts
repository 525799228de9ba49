// Names and sizes that senders in any language rely on.

export const WORKFLOW_TYPE = 'conversation';
export const STATE_QUERY = 'state';
export const SEND_UPDATE = 'send';
export const workflowIdOf = (conversationId: string) => `${WORKFLOW_TYPE}:${conversationId}`;
export const conversationIdOf = (workflowId: string) => workflowId.replace(/^conversation:/, '');
/** Where the Temporal UI shows a workflow. */
export const workflowPathOf = (namespace: string, workflowId: string) =>
  `/namespaces/${encodeURIComponent(namespace)}/workflows/${encodeURIComponent(workflowId)}`;

export const SIGNAL_NAMES = [
  'message',
  'decision',
  'result',
  'notify',
  'handover',
  'cancel',
  'settle',
  'acknowledge',
] as const;
export type SignalName = (typeof SIGNAL_NAMES)[number];

/** Short, so that another worker takes over soon after one dies. Only a workflow's starter can set it. */
export const WORKFLOW_TASK_TIMEOUT_MS = 5000;

export const MAX_TEXT_BYTES = 64 * 1024;
export const MAX_CONTEXT_BYTES = 16 * 1024;
/** For all the uploads of one message. */
export const MAX_UPLOAD_BYTES = 10 * 1024 * 1024;
/** With its prefix, a workflow id then fits the 255 bytes of Temporal's SQL schema. */
export const MAX_ID_BYTES = 200;
export const MAX_INBOX_ITEMS = 64;
export const MAX_INBOX_BYTES = 512 * 1024;
/** For one conversation. */
export const MAX_RUNNING_JOBS = 20;
export const MAX_NOTICES = 20;
/** For the text of all of a conversation's timed notices. */
export const MAX_NOTICE_BYTES = 128 * 1024;
/** How much of a call's result staff see in Temporal's history and in `errand show`. */
export const SHOWN_RESULT_BYTES = 512;

export const PHASE_ATTRIBUTE = 'ErrandPhase';
export const ATTENTION_ATTRIBUTE = 'ErrandNeedsAttention';
