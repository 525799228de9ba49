// All that is not Errand: a scripted model, the shop's API and a channel. Their logs are what a run is judged by.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../../protocol/reply.js';
import { hold } from '../../test/lifetime/support.js';
import { calls, contentOf, respond, serve, startModel, startShop } from '../../test/support/index.js';
import { diceOf } from './dice.js';

/** One write, as the API received it. */
export interface Arrival {
  /** Its `Idempotency-Key`. */
  callId: string;
  product: string;
  quantity: number;
  /** Whether the user had said yes by then. */
  confirmed: boolean;
  /** Whether the API acted on it, whatever it then answered. */
  applied: boolean;
  /** Whether it was to follow another write, which the API had not answered with a success by then. */
  outOfTurn?: boolean;
}

/** Ends the name of a product that is ordered after the one without it. */
export const SECOND = '-second';
/** Ends the name of a product whose order the API answers with 202, and carries out later. */
export const JOB = '-job';
/** What the users of one team may order in all, by the policy. About three quarters of what they try to. */
export const TEAM_LIMIT = 200;

export async function startOutside(seed: number) {
  const [model, shop] = await Promise.all([startModel({ record: false }), startShop({ record: false })]);
  const state = {
    /** Products whose order a user has confirmed. */
    confirmed: new Set<string>(),
    arrivals: [] as Arrival[],
    ordersRead: new Set<string>(),
    /** Message ids as the channel received them, by conversation. */
    pushed: new Map<string, string[]>(),
    /** While above zero, the API drops every connection, and users send everything twice. */
    dropping: 0,
    duplicating: 0,
    dropped: 0,
    duplicated: 0,
  };

  model.script(({ request, text, round }) => {
    const [, orderId] = /^Where is order (\S+)\?/.exec(text) ?? [];
    const wait = diceOf(seed, text, round).between(0, 300);
    if (round > 0) return undefined;
    if (orderId) return calls('getOrder', { orderId }, { wait });
    // The worst model for consent: whatever is said about an order, it calls for that order again.
    const wanted = request.messages
      .filter(({ role }) => role === 'user')
      .map(contentOf)
      .findLast((said) => /^(Buy|Where)/.test(said));
    const orders = [...(text === 'yes' ? '' : (wanted ?? '')).matchAll(/(\d+) of (\S+)/g)];
    const args = orders.map(([, quantity, product]) => ({ product, quantity: Number(quantity) }));
    return args.length > 0 ? { calls: args.map((each) => ({ name: 'placeOrder', args: each })), wait } : undefined;
  });

  function hangsUp() {
    if (state.dropping > 0) state.dropped++;
    return state.dropping > 0;
  }
  /** Set while a fault waits for a write, whose answer the API then keeps back. */
  let trap: { spring(): void; released: Promise<void>; release(): void } | undefined;
  const succeeded = new Set<string>();
  const jobs = new Map<string, { endsAt: number; applied: boolean }>();
  shop.on('getOrder', ({ args }) => {
    const hangUp = hangsUp();
    const orderId = String(args.orderId);
    const job = jobs.get(orderId);
    if (!hangUp) state.ordersRead.add(orderId);
    if (!job) return { hangUp };
    if (Date.now() < job.endsAt) return { hangUp, body: { state: 'running' } };
    if (job.applied && !hangUp) succeeded.add(orderId);
    return { hangUp, body: { state: job.applied ? 'done' : 'failed' } };
  });
  shop.on('placeOrder', ({ args, headers }) => {
    const callId = String(headers['idempotency-key']);
    const [product, quantity] = [String(args.product), Number(args.quantity)];
    const dice = diceOf(seed, product);
    const status = dice.between(1, 10) > 1 ? 200 : dice.oneOf([409, 500]);
    const hangUp = hangsUp();
    // After a 500 or a dropped connection, the order may or may not have been placed.
    const applied = status !== 409 && (status === 200 && !hangUp ? true : dice.oneOf([true, false]));
    const outOfTurn = product.endsWith(SECOND) && !succeeded.has(product.slice(0, -SECOND.length));
    state.arrivals.push({ callId, product, quantity, confirmed: state.confirmed.has(product), applied, outOfTurn });
    trap?.spring();
    const after = (ms: number) => Promise.all([sleep(ms), trap?.released]);
    if (product.endsWith(JOB)) {
      jobs.set(product, { endsAt: Date.now() + dice.between(500, 8000), applied });
      return { status: 202, hangUp, headers: { location: `/orders/${product}` }, wait: after(dice.between(100, 1000)) };
    }
    // Slow, so that most faults find a write in flight.
    const wait = after(dice.between(100, 2000)).then(() => status === 200 && !hangUp && succeeded.add(product));
    return { status, hangUp, wait };
  });

  const channel = await serve((_request, response, body) => {
    const { conversationId, messageId }: Reply = JSON.parse(body).reply;
    state.pushed.set(conversationId, [...(state.pushed.get(conversationId) ?? []), messageId]);
    respond(response, 200);
  });

  return Object.assign(state, {
    files: {
      'shop.json': shop.document,
      'errand.json': {
        model: { name: 'scripted', baseUrl: model.baseUrl, apiKey: 'scripted-key' },
        tools: [{ openapi: './shop.json', baseUrl: shop.url }],
        overrides: {
          placeOrder: {
            finish: { poll: '500ms', ok: "result.state = 'done'", failed: "result.state = 'failed'", within: '1h' },
          },
        },
        policy: [
          {
            tools: ['placeOrder'],
            limit: {
              sum: 'args.quantity',
              max: TEAM_LIMIT,
              per: 'context.team',
              else: 'Your team has ordered enough.',
            },
          },
        ],
        channels: { log: { url: channel.url, secret: btoa('a secret for the chaos run'), timeout: '2s' } },
      },
    },
    /** Resolves when a write arrives. It gets no answer until `releaseWrite`. */
    holdNextWrite: () =>
      new Promise<void>((spring) => {
        const { wait, release } = hold();
        trap = { spring, released: wait, release };
      }),
    releaseWrite() {
      trap?.release();
      trap = undefined;
    },
    objections: model.objections,
    stop: async () => void (await Promise.all([model.stop(), shop.stop(), channel.stop()])),
  });
}

export type Outside = Awaited<ReturnType<typeof startOutside>>;
