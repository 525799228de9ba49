// Plays customers' sentences to the example workshop with no model, through the real workflow.
import { DateTime } from 'luxon';
import type { State } from '../../protocol/reply.js';
import type { Stage } from '../../test/support/index.js';
import { stageWorkshop } from '../../test/support/workshop.js';
import { type Row, shareOf } from './data.js';
import { HELD_OUT } from './workshop-held-out.js';
import { SCENES, SENTENCES, type Sentence } from './workshop-sentences.js';

/** `guided`: nothing wrong was done or collected, and the user was given buttons or told what was not used. */
const VERDICTS = ['right', 'guided', 'refused', 'wrong'] as const;
type Verdict = (typeof VERDICTS)[number];

export async function play(
  errand: Stage,
  [scene, text, tool, values = {}]: Sentence,
): Promise<{ verdict: Verdict; reply: string }> {
  const chat = errand.chat();
  for (const earlier of SCENES[scene]) await chat.say(earlier);
  const before = await chat.state();
  const reply = await chat.say(text);
  const openIn = ({ tasks = [], pending = [] }: Partial<State> = {}) => [
    ...tasks.map(({ tool, collectedParams: args }) => ({ tool, args })),
    ...pending.map(({ tool, args }) => ({ tool, args })),
  ];
  const [earlier, open] = [openIn(before), openIn(await chat.state())];
  const isWanted = (call: { tool: string }) => tool.split('|').includes(call.tool);
  const call = [...open, ...reply.calls].find(isWanted);
  const shown = (name: string, value: unknown) =>
    name === 'date' && value ? DateTime.fromISO(String(value), { locale: 'en' }).weekdayLong : (value ?? null);

  const differing = Object.keys(values).filter((name) => shown(name, call?.args[name]) !== values[name]);
  const isMisread = differing.some(
    (name) => call?.args[name] !== undefined && call.args[name] !== earlier[0]?.args[name],
  );
  const isNew = (one: (typeof open)[number]) => !earlier.some((other) => JSON.stringify(other) === JSON.stringify(one));
  // A side question that is answered in the middle of a booking is no wrong tool, if the booking stays as it was.
  const strays = [...open.filter(isNew), ...(scene.endsWith('confirming') ? [] : reply.calls)].filter(
    (one) => !isWanted(one),
  );
  const isRight = tool === 'none' || (call && differing.length === 0);
  const isGuided = reply.buttons?.length || reply.missing.length > 0;
  const otherwise = reply.kind === 'fallback' ? 'refused' : isGuided ? 'guided' : 'wrong';
  const verdict = isMisread || strays.length > 0 ? 'wrong' : isRight ? 'right' : otherwise;
  return { verdict, reply: reply.text };
}

export async function workshop(): Promise<Row[]> {
  const errand = await stageWorkshop();
  const rows: Row[] = [];
  try {
    for (const [name, sentences] of Object.entries({ 'tuned on': SENTENCES, 'held out': HELD_OUT })) {
      const verdicts: Verdict[] = [];
      for (const sentence of sentences) {
        const { verdict, reply } = await play(errand, sentence);
        if (verdict !== 'right') console.error(JSON.stringify({ verdict, sentence, reply }));
        verdicts.push(verdict);
      }
      for (const verdict of VERDICTS) {
        rows.push({
          data: `workshop, ${name}`,
          measure: `rules: ${verdict}`,
          value: shareOf(verdicts.map((each) => each === verdict)),
        });
      }
    }
  } finally {
    await errand.stop();
  }
  return rows;
}
