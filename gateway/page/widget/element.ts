// <errand-chat>: its attributes, its session, and its life in the page.
import { type Labels, labelsIn } from '../labels.js';
import { conversationApi, type SessionSource } from './api.js';
import { Chat, emptyView, problemOf, type View } from './chat.js';
import type { Draft } from './composer.js';
import { tabStorage } from './storage.js';
import css from './widget.css';
import { createWindow, type Frame } from './window.js';

/** The gateway is wherever this script came from. Only a classic script is told its own address. */
const script = document.currentScript ?? document.querySelector('script[src$="widget.js"]');
const scriptUrl = script instanceof HTMLScriptElement ? script.src : location.href;

/** So that the panel stays open as the user moves about the site. */
const leftOpen = tabStorage<boolean>('open');

export class ErrandChat extends HTMLElement {
  static observedAttributes = ['session-url', 'inline', 'heading', 'labels', 'lang'];

  /** Takes the place of `session-url`, for a site whose sign-in is not a cookie. Set it before adding the element. */
  declare getSession?: SessionSource;

  #view = emptyView();
  #chat?: Chat;
  #connection: Frame['connection'] = 'none';
  /** Settles when the latest attempt to connect has. Earlier ones compare it, to learn that they are outdated. */
  #attempt: { ready?: Promise<void> } = {};
  #open = leftOpen.get() === true;
  #labels: Record<string, Partial<Labels>> = {};
  #drawDue = false;

  readonly #window = createWindow({
    say: (draft) => void this.#say(draft),
    resend: (messageId) => this.#chat?.resend(messageId),
    decide: (callId, decision) => this.#chat?.decide(callId, decision),
    stop: () => this.#chat?.stop(),
    connect: () => this.reconnect(),
    setOpen: (open) => {
      this.open = open;
    },
  });

  constructor() {
    super();
    // A constructed sheet needs no `unsafe-inline` in the site's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    Object.assign(this.attachShadow({ mode: 'open' }), { adoptedStyleSheets: [sheet] }).append(this.#window.element);
  }

  get open(): boolean {
    return this.#open;
  }

  set open(open: boolean) {
    this.#open = open;
    leftOpen.set(open);
    this.connectedCallback();
  }

  /** Asks for a session anew, as after a sign-in or a sign-out. */
  reconnect(): void {
    this.disconnectedCallback();
    this.connectedCallback();
  }

  /** Ends a call that waits for the client. */
  async result(callId: string, outcome: { result: unknown } | { error: string }): Promise<void> {
    await this.#chat?.result(callId, outcome);
  }

  override focus(): void {
    this.#window.focus();
  }

  /** A visitor who never opens the panel costs the site and the gateway no request. */
  connectedCallback(): void {
    const isShown = this.isConnected && (this.#open || this.hasAttribute('inline'));
    if (isShown && this.#connection === 'none') this.#attempt.ready = this.#connect(this.#attempt);
    this.#draw();
  }

  disconnectedCallback(): void {
    this.#chat?.close();
    this.#chat = undefined;
    this.#attempt = {};
    this.#connection = 'none';
    this.#view = emptyView();
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === 'labels') this.#labels = JSON.parse(value || '{}');
    if (name === 'session-url' && before !== value) this.disconnectedCallback();
    // The other attributes may not have been read yet.
    queueMicrotask(() => this.connectedCallback());
  }

  async #connect(attempt: object): Promise<void> {
    this.#connection = 'connecting';
    const renew = this.getSession ?? (() => this.#fetchSession());
    const isCurrent = () => attempt === this.#attempt;
    let problem: View['problem'];
    try {
      const session = await renew();
      if (!isCurrent()) return;
      if (session) {
        const gateway = new URL('.', scriptUrl);
        const api = conversationApi({ gateway, session, renew, onLost: () => isCurrent() && this.reconnect() });
        this.#chat = new Chat(api, {
          onChange: (view) => this.#show(view),
          onRefused: this.#window.restore,
          onReply: (reply) => {
            this.#window.announce(reply.text);
            this.dispatchEvent(new CustomEvent('errand-reply', { detail: reply }));
          },
        });
        await this.#chat.start();
      } else {
        problem = { label: 'signedOut' };
      }
    } catch (error) {
      console.error('<errand-chat> cannot start:', error);
      problem = { ...problemOf(error), label: 'unreachable' };
    }
    if (!isCurrent()) return;
    this.#connection = problem ? 'failed' : 'connected';
    this.#show(problem ? { ...emptyView(), problem } : this.#view);
  }

  async #fetchSession(): ReturnType<SessionSource> {
    const url = this.getAttribute('session-url');
    if (!url) throw new Error('It needs a session-url.');
    const response = await fetch(url, { method: 'POST', credentials: 'include' });
    if (response.status === 401 || response.status === 403) return undefined;
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    const session = await response.json();
    if (!session.token || !session.conversationId) throw new Error(`${url} must pass on what POST /v1/sessions gives.`);
    return session;
  }

  async #say(draft: Draft): Promise<void> {
    await this.#attempt.ready;
    if (this.#connection === 'connected') this.#chat?.say(draft);
    else this.#window.restore(draft);
  }

  #show(view: View): void {
    this.#view = view;
    if (!this.#drawDue) requestAnimationFrame(() => this.#draw());
    this.#drawDue = true;
  }

  #draw(): void {
    this.#drawDue = false;
    const tag = this.#view.latest?.language ?? this.closest('[lang]')?.getAttribute('lang') ?? navigator.language;
    const { labels, language } = labelsIn(tag, this.#labels);
    this.#window.draw(this.#view, {
      labels,
      language,
      heading: this.getAttribute('heading') ?? labels.chat,
      inline: this.hasAttribute('inline'),
      open: this.#open,
      connection: this.#connection,
    });
    this.dispatchEvent(new CustomEvent('errand-change', { detail: this.#view }));
  }
}
