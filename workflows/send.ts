// The update `send`: a message whose sender waits in Temporal for the Reply.
import { type RawValue, rawValueTypeInfo } from '@temporalio/common';
import {
  ApplicationFailure,
  allHandlersFinished,
  condition,
  currentUpdateInfo,
  defineUpdate,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { SEND_UPDATE } from '../protocol/names.js';
import { readSignal } from '../protocol/read-signal.js';
import type { Refusal } from '../protocol/refusal.js';
import type { Reply } from '../protocol/reply.js';
import { type Answer, type Item, peek, sentMessage } from '../protocol/steps.js';
import { INBOX_FULL } from './inbox.js';
import { refTo, runStep, unlessFailed } from './steps.js';
import { type Live, UNHANDLED } from './turn.js';

/** A run cannot continue as new while a sender waits. Past this many events, new senders are turned away until it has. */
const MAX_HISTORY_LENGTH = 8192;

const send = defineUpdate<Reply, [RawValue | undefined]>(SEND_UPDATE, { typeInfo: { inputTypes: [rawValueTypeInfo] } });

const failureOf = ({ code, detail }: Exclude<Answer, Reply>) => ApplicationFailure.nonRetryable(detail, code);

export class Senders {
  private readonly waiting = new Map<Item, ((answer: Answer) => void)[]>();

  /** `returned` is the `messageId` of the latest reply, if an update has returned that one. */
  constructor(
    private readonly live: Live,
    public returned?: string,
  ) {
    setHandler(send, (raw) => this.handle(raw), { validator: (raw) => this.validate(raw) });
  }

  get any(): boolean {
    return this.waiting.size > 0;
  }

  /** Ends the current item, whose turn is over, and the updates that wait for it. `refusal` is why it had none. */
  async answer(item: Item, refusal: Refusal | undefined): Promise<void> {
    const { conversation, inbox, forgotten } = this.live;
    if (this.waiting.has(item)) {
      const answer = refusal ?? (await this.fetch(item));
      if ('messageId' in answer && answer.messageId === conversation.lastReply?.messageId) {
        this.returned = answer.messageId;
      }
      this.end(item, answer);
    }
    // At once, or a repeat of this update could join an item that has been answered.
    inbox.current = undefined;
    for (const other of forgotten ? this.waiting.keys() : []) {
      this.end(other, { code: 'not_found', detail: 'The conversation has been forgotten.' });
    }
    await condition(() => this.any || allHandlersFinished());
  }

  private async fetch({ id, payload }: Item): Promise<Answer> {
    const { conversation } = this.live;
    const userId = peek(payload, 'userId');
    const step = runStep('answer', {
      ref: refTo(conversation, id),
      request: { userId: typeof userId === 'string' ? userId : undefined },
      summary: 'Return the reply',
      // Temporal holds updates back while local activities run. A regular one lets in any "yes" that was sent during
      // the turn, before the confirmation is returned, so that it cannot pass for an answer to it.
      regular: conversation.shown !== undefined,
    });
    return (await unlessFailed(step)) ?? UNHANDLED;
  }

  private end(item: Item, answer: Answer): void {
    for (const resolve of this.waiting.get(item) ?? []) resolve(answer);
    this.waiting.delete(item);
  }

  /** What this throws leaves no history. Admission checks the rest. */
  private validate(raw: RawValue | undefined): void {
    const payload = payloadOf(raw);
    if (typeof peek(payload, 'text') !== 'string') {
      throw failureOf({ code: 'malformed', detail: 'The update takes one JSON object, with a `text`.' });
    }
    if (peek(payload, 'stamp') !== undefined) {
      throw failureOf({ code: 'malformed', detail: "stamp: only Errand's own client sets it. Use `seen`." });
    }
    const isOverdue = this.any && workflowInfo().historyLength > MAX_HISTORY_LENGTH;
    if (isOverdue || !this.live.inbox.fits({ name: 'message', payload })) throw failureOf(INBOX_FULL);
  }

  private async handle(raw: RawValue | undefined): Promise<Reply> {
    const { inbox, conversation } = this.live;
    const item = inbox.receive('message', payloadOf(raw), conversation, this.returned);
    const answer = await new Promise<Answer>((resolve) => {
      if (item) this.waiting.set(item, [...(this.waiting.get(item) ?? []), resolve]);
      else resolve(INBOX_FULL);
    });
    if ('code' in answer) throw failureOf(answer);
    return answer;
  }
}

const payloadOf = (raw: RawValue | undefined) => sentMessage(raw && readSignal(raw.payload), currentUpdateInfo()?.id);
