// Sends a response back to the model, a bounded number of times.
import type { Proposal } from '../../../protocol/transcript.js';
import { TryAgain } from '../../../support/try-again.js';
import { parseArguments } from '../../language/schema/arguments.js';
import type { Revision } from '../../models/exchange.js';
import { type ModelStep, Stopped } from '../../prompt/send.js';
import { checkContextOf } from '../../prompt/turn-context.js';

/** Asks the models, with what they are to revise. `undefined` when all are down. */
export type Ask = (revisions: Revision[]) => Promise<Proposal | undefined>;

const REFLECT = `Check your answer against the user's request and the tool results.
If it is correct and complete, reply with exactly OK. If not, reply with the corrected answer alone.`;

const isAnswer = (proposal?: Proposal): proposal is Proposal & { text: string } =>
  proposal?.text !== undefined && !proposal.calls && proposal.stopReason !== 'refusal';

/** The answer in hand is better than none, or than starting over. */
function doWithout(error: unknown): undefined {
  if (!(error instanceof TryAgain || error instanceof Stopped)) throw error;
}

/** Asks once more if a source objects to a call of its tool, and then leaves such calls out. */
export function withObjections({ catalog, sources, turn }: ModelStep, ask: Ask): Ask {
  const objectionTo = ({ name, arguments: json }: { name: string; arguments: string }) => {
    const tool = catalog.find(name);
    if (tool?.kind !== 'builtin') return undefined;
    return sources.map((source) => source.objectionTo?.(turn, tool, parseArguments(json) ?? {})).find(Boolean);
  };
  return async (revisions) => {
    const first = await ask(revisions);
    const note = first?.calls?.map(objectionTo).find(Boolean);
    if (!note) return first;
    turn.stream.reset();
    const second = await ask([...revisions, { draft: '', note }]);
    if (!second?.calls?.some(objectionTo)) return second;
    turn.stream.reset();
    return { ...second, text: undefined, calls: second.calls.filter((call) => !objectionTo(call)) };
  };
}

/** Has the model check its first answer. */
export function withReflection({ model }: ModelStep, ask: Ask): Ask {
  return async (revisions) => {
    let proposal = await ask(revisions);
    for (let round = 0; round < model.reflections && revisions.length === 0 && isAnswer(proposal); round++) {
      const review: Proposal | undefined = await ask([{ draft: proposal.text, note: REFLECT }]).catch(doWithout);
      if (!isAnswer(review) || /^\W*OK\W*$/i.test(review.text)) break;
      proposal = review;
    }
    return proposal;
  };
}

/** Makes the answer fit the message's `outputSchema`, or the step an error. */
export function withOutputSchema({ model, turn }: ModelStep, ask: Ask): Ask {
  const { outputSchema } = turn.options;
  if (!outputSchema) return ask;
  return async (revisions) => {
    const failed = (text: string): Proposal => ({ by: 'model', ending: 'error', stopReason: 'output_schema', text });
    const reader = (await import('./output.js')).outputReader(outputSchema);
    if ('fault' in reader) return failed(`The outputSchema is not a valid JSON Schema: ${reader.fault}`);
    let proposal = await ask(revisions);
    for (let round = 0; isAnswer(proposal); round++) {
      const reading = reader.read(proposal.text);
      if ('output' in reading) return { ...proposal, text: unescaped(proposal.text), output: reading.output };
      turn.stream.reset();
      if (round === model.repairs) return failed(`The model's answer did not fit the outputSchema: ${reading.fault}`);
      const note = `That does not fit the JSON Schema: ${reading.fault}. Reply with the corrected JSON alone.`;
      proposal = await ask([...revisions, { draft: proposal.text, note }]);
    }
    // Rules would answer without the output that the caller counts on.
    return proposal ?? failed('No model answered, and only a model can fill an outputSchema.');
  };
}

/** Guardrails read the text, so it must spell a letter as `output` does, and not as an escape such as `\u00e4`. */
const unescaped = (json: string) =>
  json.replace(/(?:\\u[\da-fA-F]{4})+|\\./g, (escapes) =>
    escapes[1] === 'u' ? JSON.stringify(JSON.parse(`"${escapes}"`)).slice(1, -1) : escapes,
  );

/** Asks again for an answer that the output guardrails would block. The last one is left for them to judge. */
export function withRegeneration({ config, checks, turn }: ModelStep, ask: Ask): Ask {
  return async (revisions) => {
    let proposal = await ask(revisions);
    for (let round = 0; round < config.guardrails.regenerate && isAnswer(proposal) && !proposal.ending; round++) {
      const verdict = await checks.run('output', proposal.text, checkContextOf(turn));
      if (!verdict.blocked) break;
      turn.stream.reset();
      const note = `A check refused that answer (${verdict.reason}), so the user has not seen it. Give another.`;
      proposal = (await ask([...revisions, { draft: proposal.text, note }])) ?? proposal;
    }
    return proposal;
  };
}
