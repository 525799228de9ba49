// The client that backend services import. It talks to Temporal and the store, and loads no worker code.

import { z } from 'zod';
import { assistantOf } from '../protocol/assistant.js';
import type { Config } from '../protocol/config/index.js';
import { stateOf } from '../protocol/conversation.js';
import type { StoredEvent } from '../protocol/events.js';
import type { Reply } from '../protocol/reply.js';
import type { Store } from '../store/store.js';
import { createBacklog } from './backlog.js';
import type { Client, MessageInput, Signal, Turn, WaitOptions } from './client.js';
import { prepareConcealed, prepareUnmarked } from './conceal.js';
import { createFeeds } from './feeds.js';
import { createKeyCheck } from './keys.js';
import { createThrottle, type Throttle } from './load/throttle.js';
import { look } from './look.js';
import { createStaff } from './operator/staff.js';
import { checkConversationId } from './prepare.js';
import { reachStore } from './reach.js';
import { submit } from './submit.js';
import { type TemporalSettings, temporalSettings } from './temporal.js';
import { eventsOf, replyOf } from './wait.js';
import { createWorkflows, type Workflows } from './workflows.js';

export type { StoredEvent } from '../protocol/events.js';
export type { Reply, State } from '../protocol/reply.js';
export type { Client, MessageInput, Signal, Subscription, Turn, Upload, WaitOptions } from './client.js';
export { OverloadedError, type RefusalCode, RefusedError, UnavailableError } from './errors.js';
export { type TemporalSettings, temporalSettings } from './temporal.js';

export interface ConnectOptions {
  /** The folder of the workers' SQLite store, unless `ERRAND_STORE` names a Postgres one. Default `.errand`. */
  dataDir?: string;
  /** An open store to use instead. Closing the client leaves it open. */
  store?: Store;
  /** Default: from the environment. */
  temporal?: TemporalSettings;
}

export async function connect({ dataDir = '.errand', store, temporal }: ConnectOptions = {}): Promise<Client> {
  const settings = temporal ?? temporalSettings();
  if (store) return createClient(store, settings);

  const { openStore } = await import('../store/open.js');
  const opened = await openStore({ dataDir, url: process.env.ERRAND_STORE || undefined });
  const client = createClient(opened, settings);
  return { ...client, close: () => client.close().finally(() => opened.close()) };
}

const asSignal = (message: string | MessageInput): Signal => ({
  name: 'message',
  payload: typeof message === 'string' ? { text: message } : message,
});

function createClient(store: Store, settings: TemporalSettings): Client {
  const workflows = createWorkflows(settings, store);
  const feeds = createFeeds(store);
  return clientOn({
    store,
    workflows,
    feeds,
    throttle: createThrottle(feeds, workflows),
    withRoom: createBacklog(store),
    checkKey: createKeyCheck(store, settings),
  });
}

interface Backends {
  store: Store;
  workflows: Workflows;
  feeds: ReturnType<typeof createFeeds>;
  throttle: Throttle;
  withRoom: ReturnType<typeof createBacklog>;
  checkKey: ReturnType<typeof createKeyCheck>;
}

function clientOn(backends: Backends, config?: Config): Client {
  const { store, workflows, feeds, throttle, withRoom, checkKey } = backends;

  async function prepareFor(conversationId: string, signal: Signal) {
    // Before any private value is stored, since the same key encrypts those.
    await checkKey();
    return config ? prepareConcealed(store, config, conversationId, signal) : prepareUnmarked(store, signal);
  }

  async function start(conversationId: string, signal: Signal): Promise<Turn> {
    checkConversationId(conversationId);
    const submitted = await submit(backends, conversationId, await prepareFor(conversationId, signal));
    return {
      messageId: submitted.messageId,
      reply: (options) => replyOf({ store, feeds, submitted, signal: options?.signal }),
      events: (options) => eventsOf({ store, feeds, submitted, signal: options?.signal }),
    };
  }

  async function ask(conversationId: string, signal: Signal, options?: WaitOptions): Promise<Reply> {
    options?.signal?.throwIfAborted();
    return (await start(conversationId, signal)).reply(options);
  }

  async function* publicEvents(conversationId: string, after: number, signal?: AbortSignal) {
    for await (const events of feeds.follow(conversationId, { after, progress: true, signal })) {
      yield* events.filter(({ type }) => type !== 'refusal' && type !== 'screening');
    }
  }

  return {
    start,
    concealing: (config) => clientOn(backends, config),
    async send<Output>(conversationId: string, message: string | MessageInput<Output>, options?: WaitOptions) {
      const reply = await ask(conversationId, asSignal(message), options);
      const schema = typeof message === 'string' ? undefined : message.outputSchema;
      if (!(schema instanceof z.ZodType) || reply.output === undefined) return reply as Reply & { output?: Output };
      return { ...reply, output: (await schema.parseAsync(reply.output)) as Output };
    },
    async post(conversationId, message) {
      checkConversationId(conversationId);
      const prepared = await prepareFor(conversationId, asSignal(message));
      await withRoom(conversationId, prepared, () => submit(backends, conversationId, prepared));
      return { messageId: prepared.messageId };
    },
    async *stream(conversationId, message, options): AsyncGenerator<StoredEvent> {
      yield* (await start(conversationId, asSignal(message))).events(options);
    },
    decide: (conversationId, payload, options) => ask(conversationId, { name: 'decision', payload }, options),
    result: (conversationId, payload, options) => ask(conversationId, { name: 'result', payload }, options),
    notify: (conversationId, payload, options) => ask(conversationId, { name: 'notify', payload }, options),
    handover: (conversationId, payload, options) => ask(conversationId, { name: 'handover', payload }, options),
    settle: (conversationId, payload, options) => ask(conversationId, { name: 'settle', payload }, options),
    acknowledge: (conversationId, payload = {}, options) =>
      ask(conversationId, { name: 'acknowledge', payload }, options),
    cancel: (conversationId, { signal, ...payload } = {}) =>
      ask(conversationId, { name: 'cancel', payload }, { signal }),

    async state(conversationId) {
      const { conversation, working } = await look(store, conversationId);
      return conversation && stateOf(conversation, working);
    },
    owner: async (conversationId) => (await look(store, conversationId)).conversation?.owner,
    assistant: async (conversationId) => assistantOf(await look(store, conversationId)),
    turns: async (conversationId) => (await look(store, conversationId)).conversation?.turn ?? 0,
    async transcript(conversationId, { limit = 100, after } = {}) {
      const { lines, next } = await reachStore(() => store.conversations.transcript(conversationId, { limit, after }));
      return { messages: lines, next };
    },
    trace: async (conversationId, messageId) => (await look(store, conversationId, messageId)).handled,
    async events(conversationId, options) {
      const { lastSeq } = await look(store, conversationId);
      const after = Math.min(options?.after ?? lastSeq, lastSeq);
      return Object.assign(publicEvents(conversationId, after, options?.signal), { after });
    },

    staff: createStaff(store),

    async ping(options) {
      await Promise.all([workflows.ping(), options?.write ? reachStore(store.probe) : look(store, '')]);
    },
    async close() {
      await throttle.flush();
      feeds.close();
      await workflows.close();
    },
  };
}
