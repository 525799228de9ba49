// The last proposer, with which Errand works with no model. Where it is unsure it offers buttons and commits to nothing,
// and it names what it could not use.

import type { Button } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { lazy } from '../../../support/lazy.js';
import { clip } from '../../../support/text.js';
import { missingArguments } from '../../language/schema/arguments.js';
import { wordsOfName } from '../../language/schema/names.js';
import { readAnswer, readSmallTalk, type SmallTalk } from '../../language/values/index.js';
import { actionOf } from '../../language/wording/labels.js';
import { clippedLine, literal } from '../../language/wording/literal.js';
import { openParametersOf } from '../../language/wording/open-parameters.js';
import { buttonOf } from '../../language/wording/question.js';
import { MAX_SUGGESTIONS, replyTo } from '../../language/wording/small-talk.js';
import { type Voice, voiceOf } from '../../language/wording/voice.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import type { Proposer } from '../proposer.js';
import { collectedBy, doubtfulIn, openTools } from './answers.js';
import { asPayload, buttonsFor, toolPressed } from './buttons.js';
import { BLANK, MESSAGE } from './cues.js';
import { type Result, withReferent } from './earlier.js';
import { hasExamples, likenessesOf } from './examples.js';
import { emptyCall, type Filled, hasValues, MAX_QUOTED } from './fill.js';
import type { Hearing } from './hearing.js';
import { type Heard, isObjection, newCalls, readMessage } from './read-message.js';
import { routesFor } from './route.js';
import { unusedIn } from './unused.js';

/** Only this much of a message is read. It then ends in an ellipsis, and no value that does is taken. */
const MAX_LENGTH = 1000;
const RECENT_RESULTS = 5;
/** All of it, short of rounding. */
const WHOLLY = 0.999;

const quoted = (words: string) => literal(clippedLine(words, MAX_QUOTED));

/** Whoever gives a value is not stalling, even if it is refused or was known. */
const proposed = (call: Filled, isProgress = hasValues(call)) => ({
  name: call.tool.name,
  arguments: JSON.stringify(call.args),
  ...(Object.keys(call.hints).length > 0 && { hints: call.hints }),
  ...(isProgress && { progress: true as const }),
});

export function rulesProposer({ config, catalog, store }: Pick<Services, 'config' | 'catalog' | 'store'>): Proposer {
  // Where a model is configured, the rules are reached only when every model is down.
  const unavailable: Proposal = { by: 'rules', ending: 'error', stopReason: 'model_unavailable' };

  async function recentResults(conversationId: string): Promise<Result[]> {
    const calls = await store.calls.list({ conversationId, status: 'ok', limit: RECENT_RESULTS });
    return Promise.all(
      calls.map(async ({ callId, tool }) => ({ tool, body: (await store.calls.get(callId))?.body ?? '' })),
    );
  }

  function answerTo(talk: SmallTalk, hearing: Hearing, voice: Voice): Proposal {
    const [open] = hearing.inHand;
    // A team that has a service for other questions wants its answer to these too.
    if (config.fallback && !open) return { by: 'rules', ending: 'fallback' };
    const text = replyTo(talk, { config, catalog }, { language: voice.language, isBrief: open !== undefined });
    if (open) return askAgain(open, text, talk === 'help');
    return { by: 'rules', text, ...((talk === 'help' || talk === 'greeting') && { buttons: menuOf(hearing, voice) }) };
  }

  function notUnderstood(text: string, doubts: Tool[], hearing: Hearing, voice: Voice): Proposal {
    const [open] = hearing.inHand;
    if (open) {
      const buttons = config.model ? [] : buttonsFor(doubts, hearing, voice);
      const doubtful = doubtfulIn(text, hearing);
      const [meant] = doubtful === undefined ? buttons : [buttonOf(doubtful, voice)];
      // Someone who says which day will not do is not stalling.
      const again = askAgain(open, remarkOn(text, meant, voice), isObjection(text, hearing));
      return buttons.length > 0 ? { ...again, buttons } : again;
    }
    if (config.model) return unavailable;
    // A yes or a no that answers nothing asked for nothing, so it is owed no apology.
    const said = config.fallback ? undefined : readAnswer(text, hearing);
    const isSmall = catalog.tools.length <= MAX_SUGGESTIONS;
    // A request in words that no example has looks like one out of scope, so neither is refused where all tools can be
    // offered. But documents or a service may well answer it, so they get it instead.
    const offersAll = isSmall && catalog.tools.some(hasExamples) && !config.fallback && !config.knowledge;
    const meant = [...doubts, ...(offersAll ? likenessesOf(catalog.tools, text, hearing).map(({ tool }) => tool) : [])];
    const asksNothing = said === 'yes' || said === 'no' || (said === 'drop' && doubts.length === 0);
    if ((offersAll || meant.length > 0) && !asksNothing) {
      const buttons = buttonsFor([...new Set([...meant, ...(isSmall ? catalog.tools : [])])], hearing, voice);
      // A channel may show no buttons.
      const question = [voice.say('whichTool'), ...buttons.map(({ title }) => `- ${title}`)].join('\n');
      return { by: 'rules', ending: 'question', text: question, buttons };
    }
    const fallback = { by: 'rules', ending: 'fallback', buttons: menuOf(hearing, voice) } as const;
    return said && said !== 'refresh' ? { ...fallback, text: voice.say('nothingOpen') } : fallback;
  }

  return async (turn) => {
    const { message, conversation, now, timeZone, language } = turn;
    if (turn.step > 0 || turn.outcomes.length > 0 || !message) return { by: 'rules', ending: 'outcomes' };
    const inHand = openTools(catalog, conversation);
    const hearing: Hearing = { now, timeZone, language, wording: config.wording, catalog, conversation, inHand };
    const voice = voiceOf(config, language);
    const typed = asPayload(clip(message.text.trim(), MAX_LENGTH), hearing);
    const pressed = toolPressed(typed, hearing, voice);
    const talk = config.model || pressed ? undefined : smallTalkIn(typed, hearing);
    if (talk) return answerTo(talk, hearing, voice);

    const whole = pressed ? unclearMessage(turn) : message.text.trim();
    const text = withoutGreeting(pressed ? clip(whole, MAX_LENGTH) : typed, hearing);
    const read = pressed ? { calls: newCalls(pressed, text, hearing), doubts: [] } : readMessage(text, hearing);
    if (read.calls.length === 0) return notUnderstood(text, read.doubts, hearing, voice);
    if (config.model && read.calls.some(({ tool }) => tool.effect === 'write')) return unavailable;

    const results = lazy(async () => (conversation.turn > 0 ? recentResults(turn.conversationId) : []));
    const calls = await Promise.all(
      read.calls.map(async (call) =>
        inHand.includes(call.tool) ? call : { ...call, ...(await withReferent(call, call.text, results)) },
      ),
    );
    const drop = catalog.builtins.find(({ control }) => control === 'drop');
    const left = drop ? leftBehind(calls, hearing) : [];
    const unread = whole.length > MAX_LENGTH ? [whole.slice(whole.lastIndexOf(' ', MAX_LENGTH - 1) + 1)] : [];
    const unused = new Set([...unusedOf(calls, hearing), ...unread].map(quoted));
    const remarks = [
      ...left.map((tool) => voice.say('setAside', { action: actionOf(tool.name, tool, voice) })),
      ...[...unused].map((words) => voice.say('unused', { words })),
    ];
    return {
      by: 'rules',
      calls: [...calls, ...left.flatMap(({ name }) => (drop ? { ...emptyCall(drop), args: { tool: name } } : []))].map(
        (call) => proposed(call),
      ),
      ...(remarks.length > 0 && { remark: remarks.join(' ') }),
    };
  };
}

const menuOf = (hearing: Hearing, voice: Voice) =>
  buttonsFor(hearing.catalog.tools.slice(0, MAX_SUGGESTIONS), hearing, voice);

/** A call with no values has the gate ask its question, or show its confirmation, again. */
const askAgain = (open: Tool, remark: string, isProgress: boolean): Proposal => ({
  by: 'rules',
  remark,
  calls: [proposed(emptyCall(open), isProgress)],
});

/** Says that nothing has changed, and what the user can do. It asks nothing, since a yes would approve a confirmation. */
function remarkOn(text: string, meant: Button | undefined, voice: Voice): string {
  const advice = meant
    ? voice.say('ifMeant', { value: literal(meant.payload) })
    : voice.say('wayOut', { drop: voice.word('drop') });
  return text ? `${voice.say('unclear', { words: quoted(text) })} ${advice}` : advice;
}

/** Small talk, unless the team has a tool for it or it is the message that a task asked for. */
function smallTalkIn(text: string, hearing: Hearing): SmallTalk | undefined {
  const { catalog, conversation } = hearing;
  const talk = readSmallTalk(text, hearing)?.kind;
  if (!talk || routesFor(catalog.tools, text, hearing).some(({ named }) => named > WHOLLY)) return undefined;
  const asked = openParametersOf(conversation.tasks, catalog);
  return talk !== 'help' && asked.some(({ name }) => MESSAGE.test(wordsOfName(name))) ? undefined : talk;
}

/** "Good afternoon, …" names no time. An answer keeps its greeting, since it may be the text of a note. */
function withoutGreeting(text: string, hearing: Hearing): string {
  const [, opening = '', rest = ''] = /^([^,.!]+)[,.!]+\s+(.+)$/s.exec(text) ?? [];
  return hearing.inHand.length === 0 && readSmallTalk(opening, hearing)?.kind === 'greeting' ? rest : text;
}

/** The message that was answered with a choice of tools. Its values are for the one that is chosen. */
function unclearMessage({ past, conversation }: TurnContext): string {
  const said = past.turns.at(-1)?.entries.find(({ role }) => role === 'user');
  // After a greeting or a refusal the buttons were a menu, and "who won yesterday?" gives no day to book.
  const wasMenu = ['answer', 'fallback'].includes(conversation.lastReply?.kind ?? '');
  return wasMenu ? '' : (said?.text.trim() ?? '');
}

/** Open tasks that a new request takes the place of. A write that has values outlasts a side question. */
function leftBehind(calls: Heard[], { inHand, conversation }: Hearing): Tool[] {
  const asking = calls.filter(({ tool, args }) => tool.effect === 'write' || missingArguments(tool, args).length > 0);
  if (asking.length === 0 || calls.some(({ tool }) => inHand.includes(tool))) return [];
  const isSideQuestion = asking.every(({ tool }) => tool.effect === 'read');
  const outlasts = (tool: Tool) =>
    isSideQuestion && tool.effect === 'write' && Object.keys(collectedBy(tool, conversation)).length > 0;
  return inHand.filter((tool) => !conversation.waits.some((wait) => wait.tool === tool.name) && !outlasts(tool));
}

/** What no call of a message has used. */
function unusedOf(calls: Heard[], hearing: Hearing): string[] {
  const tools = calls.map(({ tool }) => tool);
  return [...new Set(calls.map(({ text }) => text))].flatMap((text) => {
    const rests = calls.filter((call) => call.text === text).map(({ rest }) => rest);
    const rest = text.replace(/./gs, (unit, at) => (rests.every((each) => each[at] === unit) ? unit : BLANK));
    return unusedIn(text, rest, tools, hearing);
  });
}
