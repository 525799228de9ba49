// What the benchmarks' users say, and what the scripted model does about it.
import { createHash, hash } from 'node:crypto';
import { calls, type Model, type Move, says } from '../../test/support/index.js';

export const INSTRUCTIONS = 'You help the customers of a shop.';
export const ANSWER = 'That is done, and here is what I found.';

/** Each turn asks about another order, so that no cache can answer. */
export const toolTurn = (turn: number) => `Where is order A-${1000 + turn}?`;
export const toolTurns = (count: number) => Array.from({ length: count }, (_, turn) => toolTurn(turn));

export const REFUND = 'Refund order A-1001';
export const BUY = 'Buy 2 bells';

/** A question, a short answer, a follow-up, a repeat, and a confirmed write. */
export const MIXED = [
  'What does express delivery cost?',
  '2031-03-05',
  'And standard?',
  'Tell me the express price again',
  BUY,
  'yes',
];

const quote = (speed: string) => calls('quoteDelivery', { speed, day: '2031-03-05' });

function firstMove(text: string, isErrand: boolean): Move {
  const orderId = /A-\d+/.exec(text)?.[0];
  if (orderId) return calls(text === REFUND ? 'refundOrder' : 'getOrder', { orderId });
  // Errand asks for what a call lacks. The peer's model must ask by itself.
  if (text === MIXED[0]) return isErrand ? calls('quoteDelivery', { speed: 'express' }) : says('For which day?');
  if (text === BUY) return calls('placeOrder', { product: 'bell', quantity: 2 });
  return quote(text === MIXED[2] ? 'standard' : 'express');
}

/** How long each model call of a turn takes. */
export type Timing = (text: string, call: 'first' | 'final') => number;

/** From 1.5 to 4 s, evenly spread and fixed by the message, so that a caller knows what its turn was owed. */
export const REAL: Timing = (text, call) => 1500 + (hash('sha1', call + text, 'buffer').readUInt16BE() % 2501);

const TOKEN_MS = 20;
const WORDS =
  `your parcel left our warehouse on Monday and is with the courier who expects to deliver it before noon although
  busy roads near town may add an hour so please keep a phone close by or name someone next door that can sign for you
  if nobody opens we will try again tomorrow then hold everything at the nearest pickup point during seven working days
  without any extra charge`.split(/\s+/);

/** From 45 to 75 tokens, which at 50 a second fit the quickest call. Its words vary, so that it compresses as text does. */
function longAnswer(text: string): string[] {
  const [length = 0, ...picks] = createHash('shake256', { outputLength: 67 }).update(text).digest();
  const words = picks.slice(length % 31).map((pick) => `${WORDS[pick % WORDS.length]} `);
  return [...words, ...ANSWER.split(/(?<= )/)];
}

/** Scripts the model. It answers at once unless `timing` is set. `requests` and `promptChars` add up what it is sent. */
export function direct(model: Model) {
  const stage = { timing: undefined as Timing | undefined, requests: 0, promptChars: 0 };
  model.script(({ request, text, results }) => {
    stage.requests++;
    stage.promptChars += JSON.stringify([request.messages, request.tools]).length;
    const isFinal = results.length > 0 || !request.tools;
    const move = isFinal ? says(ANSWER) : firstMove(text, request.model === 'scripted');
    const ms = stage.timing?.(text, isFinal ? 'final' : 'first');
    if (!ms) return move;
    if (!isFinal) return { ...move, wait: ms };
    const answer = longAnswer(text);
    return says(answer, request.stream ? { wait: ms - answer.length * TOKEN_MS, pace: TOKEN_MS } : { wait: ms });
  });
  return stage;
}
