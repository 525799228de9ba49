// What the benchmarks' users say, and what the scripted model does about it.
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

/** Scripts the model. Set `ms` to make each response take that long; `promptChars` adds up what it is sent. */
export function direct(model: Model) {
  const stage = { ms: 0, promptChars: 0 };
  model.script(({ request, text, results }) => {
    stage.promptChars += JSON.stringify([request.messages, request.tools]).length;
    const isFinal = results.length > 0 || !request.tools;
    const move = isFinal ? says(ANSWER) : firstMove(text, request.model === 'scripted');
    if (stage.ms === 0) return move;
    const streamed = request.stream && move.text === ANSWER;
    return streamed
      ? { ...move, wait: stage.ms / 2, pace: stage.ms / 2 / ANSWER.split(' ').length }
      : { ...move, wait: stage.ms };
  });
  return stage;
}
