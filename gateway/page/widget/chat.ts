// Keeps one conversation in step with the gateway. It draws nothing: `onChange` does.
import type { ConversationEvent } from '../../../protocol/events.js';
import type { Reply, State } from '../../../protocol/reply.js';
import { newId } from '../dom.js';
import type { Labels } from '../labels.js';
import { isRunning, newTurn, type Turn, withEvent, withLine } from '../thread/turn.js';
import { type Api, Problem } from './api.js';
import type { Draft } from './composer.js';
import { followEvents } from './feed.js';
import { isWhole, type Outgoing, openOutbox } from './outbox.js';

const CHECK_EVERY_MS = 3000;
/** After this many checks in a row that found no turn running, the oldest message is asked after. */
const ASK_AT_CHECKS = [1, 5, 20];
const TRIES_WHEN_BUSY = 5;

export interface View {
  online: boolean;
  turns: Map<string, Turn>;
  state?: State;
  /** The last reply that is shown, and the calls that wait now. */
  latest?: Reply;
  pending: Reply['pending'];
  /** `detail` is the gateway's own word, for a developer. */
  problem?: { label: keyof Labels; detail?: string };
}

export const emptyView = (): View => ({ online: true, turns: new Map(), pending: [] });

interface Listener {
  onChange(view: View): void;
  /** Called once for each reply that arrives while the chat is open. */
  onReply(reply: Reply): void;
  /** Hands back a message that the gateway turned away. */
  onRefused(draft: Draft): void;
}

export class Chat {
  private readonly view = emptyView();
  private readonly outbox;
  private readonly life = new AbortController();
  /** Messages leave one after another, so that they arrive in the order written. */
  private sending = Promise.resolve();
  /** Turns of which the stream has told since its last reply. */
  private readonly begun = new Set<string>();
  /** The transcript's last reply, until the stream reaches it. The stream begins with old events, which are no news. */
  private catchingUpTo?: string;
  /** The id of the decision that is on its way. */
  private deciding?: string;
  /** Ends the pause before a message is posted again, and leaves it unsent. */
  private giveUp = () => {};
  private takeStream = () => {};
  private stateReads = 0;
  private idleChecks = 0;

  constructor(
    private readonly api: Api,
    private readonly listener: Listener,
  ) {
    this.outbox = openOutbox(api.conversationId);
  }

  async start(): Promise<void> {
    // The transcript first: the state is then at least as new, and the events bring whatever follows either.
    const lines = await this.api.transcript();
    const state = lines && (await this.api.state());
    if (this.life.signal.aborted) return;
    for (const line of lines ?? []) this.update(line.messageId, (turn) => withLine(turn, line));
    this.catchingUpTo = lines?.findLast(({ role }) => role === 'assistant')?.messageId;
    for (const outgoing of this.outbox.all()) {
      if (this.view.turns.has(outgoing.body.id)) this.outbox.drop(outgoing.body.id);
      else this.showOwn(outgoing, { unsent: !outgoing.accepted });
    }
    this.show({ state, latest: state?.lastReply ?? undefined, pending: state?.pending ?? [] });

    const onEvent = (event: ConversationEvent) => this.receiveEvent(event);
    const onConnection = (online: boolean) => {
      if (online === this.view.online) return;
      this.show({ online, ...(online && this.view.problem?.label === 'unreachable' && { problem: undefined }) });
    };
    this.takeStream = followEvents(this.api, { onEvent, onConnection }, this.life.signal);
    const checks = setInterval(() => this.checkRunning().catch(() => {}), CHECK_EVERY_MS);
    this.life.signal.addEventListener('abort', () => clearInterval(checks));
  }

  close(): void {
    this.life.abort();
  }

  say(draft: Draft): void {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    // With no `seen` at all, a message may approve whatever waits when it arrives.
    const body = { ...draft, id: newId(), timeZone, seen: this.view.latest?.messageId ?? 'nothing' };
    this.send({ body, files: draft.attachments?.map(({ name }) => name) });
  }

  resend(messageId: string): void {
    const outgoing = this.outbox.get(messageId);
    if (!outgoing || !this.view.turns.get(messageId)?.unsent) return;
    this.view.turns.delete(messageId);
    this.send(outgoing);
  }

  async decide(callId: string, decision: 'approve' | 'deny'): Promise<void> {
    // Buttons are disabled only at the next frame, and a second press may come sooner.
    if ([...this.view.turns.values()].some(isRunning)) return;
    const id = newId();
    this.update(id, (turn) => turn);
    this.deciding = id;
    await this.ask('decisions', { id, callId, decision });
    this.deciding = undefined;
    if (!this.view.turns.get(id)?.ended && !this.begun.has(id)) this.remove(id);
  }

  /** Leaves tasks and waiting calls of earlier turns as they are. */
  async stop(): Promise<void> {
    if (this.view.problem?.label === 'busy') this.giveUp();
    else await this.ask('cancel', { id: newId(), only: 'turn' });
  }

  result = (callId: string, outcome: object) => this.ask('results', { callId, ...outcome });

  private async ask(route: 'decisions' | 'results' | 'cancel', body: object): Promise<void> {
    this.takeStream();
    this.show({ problem: undefined });
    try {
      this.receiveResponse(await this.api.ask(route, body));
    } catch (error) {
      this.show({ problem: problemOf(error) });
      await this.readState();
    }
  }

  private send(outgoing: Outgoing): void {
    const { id } = outgoing.body;
    this.takeStream();
    this.outbox.keep(outgoing);
    this.showOwn(outgoing, { unsent: false });
    this.show({ problem: undefined });
    this.sending = this.sending.then(async () => {
      try {
        await this.postWhenFree(outgoing);
        if (this.outbox.get(id)) this.outbox.keep({ ...outgoing, accepted: true });
        this.idleChecks = 0;
      } catch (error) {
        // Only the response was lost, if the stream has told of the message meanwhile.
        if (!this.outbox.get(id) || this.begun.has(id)) return;
        if (isRefusal(error) || this.life.signal.aborted) return this.giveBack(outgoing, error);
        this.showOwn(outgoing, { unsent: true });
        this.show({ problem: problemOf(error) });
      }
    });
  }

  /** A gateway that is overloaded has not taken the message, and says when to try again. */
  private async postWhenFree({ body }: Outgoing): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return void (await this.api.post(body));
      } catch (error) {
        if (!isOverload(error) || tries === TRIES_WHEN_BUSY) throw error;
        this.show({ problem: { label: 'busy' } });
        const goesOn = await new Promise((resolve) => {
          this.giveUp = () => resolve(false);
          setTimeout(resolve, (error.retryAfter ?? 1) * 1000, true);
        });
        this.show({ problem: undefined });
        if (!goesOn || this.life.signal.aborted) throw error;
      }
    }
  }

  private showOwn(outgoing: Outgoing, { unsent }: { unsent: boolean }): void {
    const { body, files } = outgoing;
    const failure = isWhole(outgoing) ? 'retryable' : 'final';
    this.update(body.id, (turn) => ({ ...turn, said: body.text, files, unsent: unsent ? failure : undefined }));
  }

  private giveBack({ body: { id, text, attachments } }: Outgoing, error: unknown): void {
    this.outbox.drop(id);
    this.remove(id);
    this.listener.onRefused({ text, attachments });
    this.show({ problem: problemOf(error) });
  }

  private receiveEvent(event: ConversationEvent): void {
    const { messageId } = event.data;
    if (event.type === 'reply') this.endOthers(messageId);
    else this.begun.add(messageId);
    if (event.type === 'reply' && this.catchingUpTo === undefined) this.receiveReply(event.data);
    else this.update(messageId, (turn) => withEvent(turn, event));
    if (event.type === 'reply' && messageId === this.catchingUpTo) this.catchingUpTo = undefined;
  }

  /** The stream tells of replies in their order. A response counts only if it is the first to tell of one. */
  private receiveResponse(reply: Reply): void {
    if (!this.view.turns.get(reply.messageId)?.reply) this.receiveReply(reply);
  }

  private receiveReply(reply: Reply): void {
    const { messageId } = reply;
    const isKnown = this.view.turns.get(messageId)?.reply !== undefined;
    this.update(messageId, (turn) => withEvent(turn, { type: 'reply', data: reply }));
    this.outbox.drop(messageId);
    this.idleChecks = 0;
    // A reply with no text shows nothing, so it is not what the next message has `seen`.
    this.show({ pending: reply.pending, ...(reply.text && { latest: reply }) });
    if (isKnown) return;
    this.listener.onReply(reply);
    void this.readState();
  }

  /** Turns run one at a time. One that began before this reply was cut short, say by a terminate, or joined its turn. */
  private endOthers(repliedTo: string): void {
    for (const id of this.begun) if (id !== repliedTo && !this.outbox.get(id)) this.end(id);
    this.begun.clear();
  }

  /**
   * No event tells of a message that was refused after it was accepted, was lost with a terminated run, or had a silent
   * turn. Sending it again under its id does: the gateway answers with its reply or its refusal.
   */
  private async checkRunning(): Promise<void> {
    const running = [...this.view.turns].flatMap(([id, turn]) => (isRunning(turn) && id !== this.deciding ? [id] : []));
    if (running.length === 0 || document.hidden || (await this.api.state())?.phase === 'working') return;
    for (const id of running) if (!this.outbox.get(id)) this.end(id);

    const oldest = this.outbox.all().find(({ accepted, body }) => accepted && running.includes(body.id));
    if (!oldest || !isWhole(oldest) || !ASK_AT_CHECKS.includes(++this.idleChecks)) return;
    try {
      this.receiveResponse(await this.api.ask('messages', oldest.body, AbortSignal.timeout(CHECK_EVERY_MS)));
      this.outbox.drop(oldest.body.id);
      this.end(oldest.body.id);
    } catch (error) {
      if (isRefusal(error)) this.giveBack(oldest, error);
    }
  }

  private async readState(): Promise<void> {
    const read = ++this.stateReads;
    const state = await this.api.state().catch(() => undefined);
    // A state with another last reply is ahead of the thread, or behind it. The next reply will read it again.
    const fits = state?.lastReply?.messageId === this.view.latest?.messageId;
    if (state && read === this.stateReads) this.show({ state, ...(fits && { pending: state.pending }) });
  }

  private end(messageId: string): void {
    if (this.view.turns.get(messageId)?.ended === false) this.update(messageId, (turn) => ({ ...turn, ended: true }));
  }

  private remove(messageId: string): void {
    this.view.turns.delete(messageId);
    this.show({});
  }

  private update(messageId: string, change: (turn: Turn) => Turn): void {
    const { turns } = this.view;
    this.show({ turns: turns.set(messageId, change(turns.get(messageId) ?? newTurn())) });
  }

  private show(changes: Partial<View>): void {
    Object.assign(this.view, changes);
    if (!this.life.signal.aborted) this.listener.onChange(this.view);
  }
}

/** Sending the same again would not help. */
const isRefusal = (error: unknown) => error instanceof Problem && error.status < 500 && error.status !== 429;

const isOverload = (error: unknown): error is Problem =>
  error instanceof Problem && error.type === 'urn:errand:problem:overloaded';

export function problemOf(error: unknown): NonNullable<View['problem']> {
  if (!(error instanceof Problem)) return { label: 'unreachable' };
  if (error.type === 'urn:errand:problem:nothing_waits') return { label: 'lapsed', detail: error.message };
  const labels: Record<number, keyof Labels> = { 413: 'tooLong', 429: 'tooFast' };
  return { label: labels[error.status] ?? (error.status < 500 ? 'refused' : 'unreachable'), detail: error.message };
}
