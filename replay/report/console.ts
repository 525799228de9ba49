// What a replay prints: for a person, or as JSON.

import { jsonOf, oneLine, shortened, tableOf } from '../../support/print.js';
import { fails, type Outcome, type TurnOutcome } from '../outcome.js';
import type { Summary } from './summary.js';
import { callInWords, counted, differenceInWords, MEASURES, measured, NO_MODEL_ASKED, verdictOf } from './text.js';

const MAX_REFUSALS_SHOWN = 100;

export function* textOutput(summary: Summary): Generator<string> {
  const { groups, notes, recorded, replayed, sources } = summary;
  for (const { kind, tolerated, turns, examples } of groups) {
    yield `${kind}: ${counted(turns, 'turn')}${tolerated ? ', which only --fail-on-reworded counts as different' : ''}\n`;
    for (const { outcome, index } of examples) {
      const turn = outcome.turns[index];
      if (!turn) continue;
      yield `  ${oneLine(`${outcome.id} (line ${outcome.line}), turn ${index + 1}: ${shortened(turn.sent)}`)}\n`;
      for (const line of differenceInWords(turn)) yield `    ${oneLine(line)}\n`;
    }
    if (turns > examples.length) yield `  and ${turns - examples.length} more, which --json lists\n`;
    yield '\n';
  }

  yield* refusalsOf(summary);

  const table = tableOf(MEASURES, {
    '': ({ name }) => name,
    RECORDING: (measure) => measured(measure, recorded).text,
    REPLAY: (measure) => measured(measure, replayed).text,
  });
  yield `${table}\n\n`;
  if (sources.model === 'recorded' && replayed.modelCalls > 0) yield `${NO_MODEL_ASKED}\n`;
  for (const { text, turns } of notes) yield `In ${counted(turns, 'turn')}: ${text}\n`;
  yield `${verdictOf(summary)}\n`;
}

function* refusalsOf({ refusals }: Summary): Generator<string> {
  if (refusals.length === 0) return;
  yield `The policy would have refused ${counted(refusals.length, 'recorded call')}:\n`;
  const table = tableOf(refusals.slice(0, MAX_REFUSALS_SHOWN), {
    RULE: ({ rule }) => rule,
    CONVERSATION: ({ id }) => id,
    TURN: ({ turn }) => turn,
    CALL: (call) => shortened(callInWords(call)),
  });
  yield `${table}\n${refusals.length > MAX_REFUSALS_SHOWN ? '--json lists them all.\n' : ''}\n`;
}

/** One JSON object, written a difference at a time. */
export async function* jsonOutput({ groups, ...summary }: Summary, outcomes: AsyncIterable<Outcome>) {
  const kinds = groups.filter(({ tolerated }) => !tolerated).map(({ kind, turns }) => ({ kind, turns }));
  yield jsonOf({ ...summary, kinds }, 2).replace(/\n}$/, ',\n  "differences": [');
  yield* turnsAsJson(outcomes, fails);
  yield '\n  ],\n  "rewordings": [';
  yield* turnsAsJson(outcomes, ({ difference }) => difference?.tolerated === true);
  yield '\n  ]\n}\n';
}

async function* turnsAsJson(outcomes: AsyncIterable<Outcome>, isListed: (turn: TurnOutcome) => boolean) {
  let separator = '';
  for await (const { id, line, turns } of outcomes) {
    for (const [index, turn] of turns.entries()) {
      if (!isListed(turn)) continue;
      const { difference, sent, expected, reply, notes } = turn;
      yield `${separator}\n    ${jsonOf({ id, line, turn: index + 1, ...difference, sent, expected, reply, notes })}`;
      separator = ',';
    }
  }
}
