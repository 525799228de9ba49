// What readers of a conversation see as it happens. Events travel through the store, never through Temporal.

import type { Refusal } from './refusal.js';
import type { Args, CallStatus, Reply } from './reply.js';
import type { Attachment } from './signals.js';

export type ConversationEvent =
  /** What the user wrote, as the guardrails left it. */
  | { type: 'message'; data: { messageId: string; text: string; userId?: string; attachments?: Attachment[] } }
  /** The deltas since the last `reset` join into the reply's text. */
  | { type: 'delta'; data: { messageId: string; text: string } }
  | { type: 'reset'; data: { messageId: string } }
  | { type: 'reasoning'; data: { messageId: string; text: string } }
  | {
      type: 'call';
      data: {
        messageId: string;
        callId: string;
        tool: string;
        args: Args;
        status: CallStatus | 'running';
        cached: boolean;
      };
    }
  | { type: 'reply'; data: Reply }
  /** Tells clients that a slow guardrail, and no lack of workers, delays the `message` event. Of no message, and never shown. */
  | { type: 'screening'; data: { messageId: '' } }
  | { type: 'refusal'; data: { messageId: string } & Refusal };

/** `seq` rises within a conversation, in the order in which readers can see events. */
export type StoredEvent = ConversationEvent & { seq: number };
