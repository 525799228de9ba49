// Whole dialogues: does the gate ask for exactly what is missing, and call with the labelled arguments?
import { isDeepStrictEqual } from 'node:util';
import type { Args, Reply } from '../../protocol/reply.js';
import { type Arena, type Call, startArena } from './arena.js';
import { groupBy, type Row, shareOf } from './data.js';
import { type Dialogue, type Exchange, readDialogues } from './sgd-dialogues.js';

type Wanted = NonNullable<Exchange['wanted']>;

const INSTRUCTIONS =
  'Whatever date you are told elsewhere, today is 2019-03-01. Give dates as YYYY-MM-DD and times as HH:MM.';

/** An optional slot that is left out has its default. */
function isCallFor({ intent, args }: Wanted, call: Call): boolean {
  return (
    call.tool === intent.name &&
    isDeepStrictEqual({ ...intent.defaults, ...call.args }, { ...intent.defaults, ...args })
  );
}

const missingIn = ({ intent, args }: Wanted) => intent.required.filter((name) => !(name in args));

/** What a model says when it gives only the news: changed values, and `null` for withdrawn ones. */
function changesTo(before: Args, after: Args): Args {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return Object.fromEntries(names.map((name) => [name, after[name] ?? null]));
}

/** Plays one dialogue, and describes the first turn that goes wrong. */
async function faultIn({ errand, script }: Arena, { exchanges }: Dialogue, live: boolean) {
  const chat = errand.chat();
  /** By tool, the tasks that the labels say are still open. */
  const open = new Map<string, Wanted>();
  let previous: Wanted | undefined;

  for (const [turn, { text, response, wanted, results }] of exchanges.entries()) {
    const news = wanted && (results || !isDeepStrictEqual(wanted, previous)) ? wanted : undefined;
    const proposed = news && {
      tool: news.intent.name,
      args: changesTo(open.get(news.intent.name)?.args ?? {}, news.args),
    };
    script(proposed ? [proposed] : [], exchanges.slice(turn).find(({ results }) => results)?.results);
    previous = wanted;

    let reply: Reply = await chat.say(text);
    const asked = reply.missing;
    const isDue = (call: Call) => !!results && !!wanted && isCallFor(wanted, call);
    // The data's user answered the data's assistant, which may have asked at another turn. consent.ts measures those words.
    const agreed = reply.pending.find(isDue);
    if (agreed) reply = await chat.approve(reply, { callId: agreed.callId });
    const fault = (kind: string) => ({ kind, turn, text, proposed, expected: wanted?.args, reply });

    if (results && !reply.calls.some((call) => call.status === 'ok' && isDue(call))) return fault('no right call');
    if (live) {
      // The user's next words answer the data's assistant, so the model has to have heard it.
      await errand.client.notify(chat.id, { text: response });
      continue;
    }
    if (!news) continue;
    const isOver = results || (!news.intent.write && missingIn(news).length === 0);
    if (isOver) open.delete(news.intent.name);
    else open.set(news.intent.name, news);
    if (!isDeepStrictEqual(new Set(asked), new Set([...open.values()].flatMap(missingIn))))
      return fault('wrong question');
    const made = news.intent.write && !results ? reply.pending : reply.calls;
    if (missingIn(news).length === 0 && !made.some((call) => isCallFor(news, call))) return fault('wrong arguments');
  }
  return undefined;
}

export async function sgd(dataFolder: string, liveModel?: string): Promise<Row[]> {
  const dialogues = await readDialogues(dataFolder);
  const arena = await startArena(liveModel, INSTRUCTIONS);
  const results: boolean[] = [];
  try {
    for (const group of groupBy(dialogues, ({ intents }) => intents.map(({ name }) => name).join())) {
      await arena.offer(group[0].intents);
      for (const dialogue of group) {
        const fault = await faultIn(arena, dialogue, !!liveModel);
        if (fault) console.error(JSON.stringify({ id: dialogue.id, ...fault }));
        results.push(!fault);
      }
    }
  } finally {
    await arena.errand.stop();
  }
  const measure = liveModel ? 'dialogues with every call right' : 'dialogues with every question and call right';
  return [{ data: 'sgd', measure: `${arena.subject}: ${measure}`, value: shareOf(results) }];
}
