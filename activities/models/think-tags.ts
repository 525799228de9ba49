// A server with no reasoning parser leaves a model's thoughts in its text: `<think>…</think>`, then the answer.
import type { Output } from './exchange.js';

const OPEN = '<think>';
const CLOSE = '</think>';

/** Passes on text, and as reasoning what a block at its start holds. Call `end` after the last piece. */
export function thinkSplitter(output: Output): { text(delta: string): void; end(): void } {
  let place: 'start' | 'thoughts' | 'gap' | 'answer' = 'start';
  /** What may yet turn out to be part of a tag. */
  let held = '';

  function beforeAnswer(seen: string): void {
    const words = seen.trimStart();
    if (place === 'start' && words.startsWith(OPEN)) {
      place = 'thoughts';
      inThoughts(words.slice(OPEN.length));
    } else if (!words || (place === 'start' && OPEN.startsWith(words))) held = seen;
    else {
      output.text(place === 'gap' ? words : seen);
      place = 'answer';
    }
  }

  function inThoughts(seen: string): void {
    const close = seen.indexOf(CLOSE);
    if (close >= 0) {
      output.reasoning(seen.slice(0, close));
      place = 'gap';
      beforeAnswer(seen.slice(close + CLOSE.length));
    } else {
      const tail = seen.slice(seen.lastIndexOf('<'));
      held = CLOSE.startsWith(tail) ? tail : '';
      output.reasoning(seen.slice(0, seen.length - held.length));
    }
  }

  return {
    text(delta) {
      const seen = held + delta;
      held = '';
      if (place === 'answer') output.text(seen);
      else if (place === 'thoughts') inThoughts(seen);
      else beforeAnswer(seen);
    },
    end() {
      if (place !== 'gap') output[place === 'thoughts' ? 'reasoning' : 'text'](held);
      held = '';
    },
  };
}

/** Some chat templates open the block themselves, so that only its end shows, on a line of its own. */
export function withoutUnopenedThoughts(text: string): string {
  const close = text.indexOf(`\n${CLOSE}\n`);
  return close < 0 || text.lastIndexOf(OPEN, close) >= 0 ? text : text.slice(close + 1 + CLOSE.length).trimStart();
}
