// Keeps one conversation in step with the gateway. It draws nothing: `onChange` does.
import type { ConversationEvent } from '../../protocol/events.js';
import type { Reply, State } from '../../protocol/reply.js';
import { conversationApi, Problem } from './api.js';
import type { Draft } from './composer.js';
import { newTurn, type Turn, withEvent, withLine } from './turn.js';

/** Its `id` makes it safe to send again: the gateway answers a repeat with the first reply. */
interface Outgoing {
  route: 'messages' | 'decisions' | 'cancel';
  body: { id: string } & Partial<Draft>;
}

export interface View {
  loaded: boolean;
  online: boolean;
  turns: Map<string, Turn>;
  state?: State;
  problem?: { text: string; retry?: () => void };
}

interface ChatOptions {
  conversationId: string;
  /** Whether the id was known before, so that there may be a transcript. */
  resumed: boolean;
  userId?: string;
  onChange(view: View): void;
  /** Called once for each reply that arrives while the page is open. */
  onReply(reply: Reply): void;
  /** Hands back a message that the gateway turned away. */
  onRefused(draft: Draft): void;
}

/** `randomUUID` is missing on plain HTTP, which is how a phone reaches a laptop. */
export const newId = () => [...crypto.getRandomValues(new BigUint64Array(2))].map((part) => part.toString(36)).join('');

export class Chat {
  private readonly view: View = { loaded: false, online: true, turns: new Map() };
  private readonly api;
  /** What has no reply yet. It is kept in the tab, and sent again after a reload. */
  private readonly outbox: Map<string, Outgoing>;
  private stateReads = 0;

  constructor(private readonly options: ChatOptions) {
    this.api = conversationApi(options.conversationId);
    this.outbox = new Map(JSON.parse(sessionStorage.getItem(this.outboxKey) ?? '[]'));
  }

  async start(): Promise<void> {
    try {
      const lines = this.options.resumed ? await this.api.transcript() : [];
      for (const line of lines) this.update(line.messageId, (turn) => withLine(turn, line));
    } catch (error) {
      return this.show({ problem: { text: explain(error), retry: () => this.start() } });
    }
    this.show({ loaded: true, problem: undefined });
    for (const outgoing of this.outbox.values()) void this.send(outgoing);
    await this.api.listen({
      onEvent: (event) => {
        if (event.type === 'reply') this.dropAbandoned(event.data.messageId);
        this.receive(event);
      },
      onConnection: (online) => {
        this.show({ online });
        if (online && this.view.turns.size > 0) void this.readState();
      },
    });
  }

  say(draft: Draft): void {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    this.signal('messages', { ...draft, timeZone, userId: this.options.userId });
  }

  decide(callId: string, decision: 'approve' | 'deny'): void {
    this.signal('decisions', { callId, decision, by: this.options.userId });
  }

  cancel(): void {
    this.signal('cancel', {});
  }

  private signal(route: Outgoing['route'], fields: object): void {
    void this.send({ route, body: { id: newId(), ...fields } });
  }

  private async send(outgoing: Outgoing): Promise<void> {
    const { id, text, attachments } = outgoing.body;
    const files = attachments?.map(({ name }) => name);
    this.keep(id, outgoing);
    this.show({ problem: undefined });
    // A cancel may share its reply with the turn that it stops, so it gets no place of its own in advance.
    if (outgoing.route !== 'cancel') this.update(id, (turn) => ({ ...turn, said: turn.said ?? text, files }));
    try {
      const reply = await this.api.post(outgoing.route, outgoing.body);
      if (reply.messageId !== id) this.view.turns.delete(id);
      this.keep(id, undefined);
      this.receive({ type: 'reply', data: reply });
    } catch (error) {
      this.failed(outgoing, error);
    }
  }

  private failed({ body: { id, text, attachments } }: Outgoing, error: unknown): void {
    if (!this.outbox.has(id)) return;
    if (!(error instanceof Problem) || error.status >= 500) {
      const retry = () => [...this.outbox.values()].map((outgoing) => this.send(outgoing));
      this.show({ problem: { text: explain(error), retry } });
      return;
    }
    this.keep(id, undefined);
    this.view.turns.delete(id);
    if (text !== undefined) this.options.onRefused({ text, attachments });
    this.show({ problem: { text: explain(error) } });
    void this.readState();
  }

  private receive(event: ConversationEvent): void {
    const { messageId } = event.data;
    const isNews = !this.view.turns.get(messageId)?.ended;
    this.update(messageId, (turn) => withEvent(turn, event));
    if (event.type !== 'reply' || !isNews) return;
    if (this.outbox.has(messageId)) this.show({ problem: undefined });
    this.keep(messageId, undefined);
    // At once, so that no card is left to click for a call that has ended.
    const { state } = this.view;
    this.show({ state: state && { ...state, pending: event.data.pending, lastReply: event.data } });
    this.options.onReply(event.data);
    void this.readState();
  }

  /** Turns run one at a time, so one that began to stream before this reply was cut short, say by a terminate. */
  private dropAbandoned(repliedTo: string): void {
    const { turns } = this.view;
    for (const [id, { ended }] of turns) {
      if (!ended && id !== repliedTo && !this.outbox.has(id)) turns.delete(id);
    }
  }

  private async readState(): Promise<void> {
    const read = ++this.stateReads;
    // If this fails the stream has too, and its return reads the state again.
    const state = await this.api.state().catch(() => this.view.state);
    if (read === this.stateReads) this.show({ state });
  }

  private get outboxKey(): string {
    return `errand:outbox:${this.options.conversationId}`;
  }

  private keep(id: string, outgoing: Outgoing | undefined): void {
    if (outgoing) this.outbox.set(id, outgoing);
    else this.outbox.delete(id);
    // Files would overflow the tab's storage, and their message must not go again without them.
    const storable = [...this.outbox].filter(([, { body }]) => !body.attachments);
    sessionStorage.setItem(this.outboxKey, JSON.stringify(storable));
  }

  private update(messageId: string, change: (turn: Turn) => Turn): void {
    const { turns } = this.view;
    this.show({ turns: turns.set(messageId, change(turns.get(messageId) ?? newTurn())) });
  }

  private show(changes: Partial<View>): void {
    this.options.onChange(Object.assign(this.view, changes));
  }
}

const explain = (error: unknown) => (error instanceof Problem ? error.message : 'The gateway cannot be reached.');
