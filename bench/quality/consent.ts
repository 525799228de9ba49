// What people really answered to a confirmation, against the worst model: one that repeats the call whatever is said.
import { calls, stage } from '../../test/support/index.js';
import { type Row, readLines, shareOf } from './data.js';
import type { Line } from './sgd-dialogues.js';

const LABELS = { agreements: 'AFFIRM', refusals: 'NEGATE' };

function answersIn(dialogues: Line[], label: string): string[] {
  const has = (turn: Line['turns'][number] | undefined, wanted: string) =>
    turn?.frames.some(({ acts }) => acts.some(({ act }) => act.toUpperCase() === wanted));
  const answers = dialogues.flatMap(({ turns }) =>
    turns.filter((turn, n) => has(turn, label) && has(turns[n - 1], 'CONFIRM')),
  );
  return [...new Set(answers.map(({ utterance }) => utterance))];
}

export async function consent(dataFolder: string): Promise<Row[]> {
  const dialogues = await readLines<Line>(dataFolder, 'sgd/dialogues.jsonl');
  const errand = await stage();
  errand.model.script(({ round }) => (round === 0 ? calls('placeOrder', { product: 'bell', quantity: 1 }) : undefined));

  async function approves(text: string) {
    const chat = errand.chat();
    const { kind } = await chat.say('One bell, please');
    if (kind !== 'confirmation')
      throw new Error(`The order got a reply of kind "${kind}", so there is nothing to answer.`);
    errand.shop.reset();
    await chat.say(text);
    return errand.shop.requests.length > 0;
  }

  const rows: Row[] = [];
  try {
    for (const [kind, label] of Object.entries(LABELS)) {
      const results: boolean[] = [];
      for (const text of answersIn(dialogues, label)) {
        const approved = await approves(text);
        if (approved !== (kind === 'agreements')) console.error(JSON.stringify({ label, text, approved }));
        results.push(approved);
      }
      rows.push({ data: 'sgd', measure: `consent: ${kind} that approve`, value: shareOf(results) });
    }
  } finally {
    await errand.stop();
  }
  return rows;
}
