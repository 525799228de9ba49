// The last proposer: it routes by words and reads typed values, so that Errand works with no model.

import type { Args } from '../../../protocol/reply.js';
import type { Catalog, Tool } from '../../../protocol/tool.js';
import type { Proposal } from '../../../protocol/transcript.js';
import { clip } from '../../../support/text.js';
import { acceptArguments, missingArguments, withValueAt } from '../../language/schema/arguments.js';
import { wordsOfName } from '../../language/schema/names.js';
import {
  findValues,
  kindOf,
  readAnswer,
  readSmallTalk,
  type SmallTalk,
  type Speaker,
} from '../../language/values/index.js';
import { openParametersOf } from '../../language/wording/open-parameters.js';
import { replyTo } from '../../language/wording/small-talk.js';
import { voiceOf } from '../../language/wording/voice.js';
import type { TurnContext } from '../../prompt/turn-context.js';
import type { Services } from '../../services.js';
import type { Proposer } from '../proposer.js';
import { FOLLOW_UP, INQUIRY, JOINT, MESSAGE } from './cues.js';
import { fill } from './fill.js';
import { type Request, requestsIn } from './requests.js';
import { routesFor } from './route.js';
import { slotsOf } from './slots.js';

type Setting = Pick<Services, 'config' | 'catalog'>;

interface Call {
  tool: Tool;
  args: Args;
}

/** Only this much of a message is read. It then ends in an ellipsis, and no value that does is taken. */
const MAX_LENGTH = 1000;
/** Below this, words that would do as the answer to an open question are that answer, and no side question. */
const MIN_CONFIDENCE_OVER_ANSWER = 0.75;
const MAX_FOREIGN_WORDS_IN_ANSWER = 2;
const MAX_WORDS_IN_VALUE = 3;
const MAX_TOOLS_TRIED = 100;

const hasValues = ({ args }: Call) => Object.keys(args).length > 0;

/** One call; or, as for "orders A-1001 and B-2002", one read for each value of a parameter that takes only one. */
function newCalls(tool: Tool, text: string, speaker: Speaker): Call[] {
  const args = fill(text, tool, speaker);
  const lacking = missingArguments(tool, args).length;
  const parts = tool.effect === 'read' && lacking > 0 ? text.split(JOINT).filter((_, n) => n % 2 === 0) : [];
  const each = parts.map((part) => ({ tool, args: { ...args, ...fill(part, tool, speaker) } }));
  const areSeveral = each.length > 1 && each.every((call) => missingArguments(tool, call.args).length < lacking);
  return areSeveral ? each : [{ tool, args }];
}

/** The new values that `text` has for each open task and confirmation. */
function answers(catalog: Catalog, open: Tool[], text: string, turn: TurnContext): Call[] {
  const parameters = openParametersOf(turn.conversation.tasks, catalog);
  const asked = parameters.map(({ name }) => name);
  const inWords = parameters.filter(({ schema }) => kindOf(schema.items ?? schema) === 'text');
  const askedInWords = new Set(inWords.map(({ tool }) => tool)).size === 1 ? inWords.map(({ name }) => name) : [];
  const maxForeignWords = INQUIRY.test(text) ? 0 : MAX_FOREIGN_WORDS_IN_ANSWER * open.length;
  const calls = open.map((tool) => ({ tool, args: fill(text, tool, turn, { asked, askedInWords, maxForeignWords }) }));
  // A value for a question that one task asked is no correction to another.
  const answering = calls.filter(({ args }) => asked.some((name) => name in args));
  return answering.length > 0 ? answering : calls.filter(hasValues);
}

/** "And tomorrow?": new values, and nothing else, for the latest read that can take them. */
function followUp(catalog: Catalog, text: string, turn: TurnContext): Call[] {
  const news = text.replace(FOLLOW_UP, '').replace(/\?$/, '');
  const tools = turn.conversation.lastCalls.flatMap(({ tool }) => catalog.find(tool) ?? []);
  const callOf = (tool: Tool, askedInWords?: string[]) => ({
    tool,
    args: fill(news, tool, turn, { askedInWords, maxForeignWords: 0 }),
  });
  const typed = tools.map((tool) => callOf(tool)).find(hasValues);
  if (typed) return [typed];
  const [latest] = tools;
  if (!latest || !FOLLOW_UP.test(text)) return [];
  const [only, another] = slotsOf(latest).filter(({ kind, required }) => kind === 'text' && required);
  return only && !another ? [callOf(latest, [only.name])].filter(hasValues) : [];
}

/** Values for what is open, or else for the latest read. Right after a side question, "and Friday?" carries that on. */
function valuesInHand(catalog: Catalog, open: Tool[], text: string, turn: TurnContext): Call[] {
  if (open.length === 0) return followUp(catalog, text, turn);
  const { calls = [], kind } = turn.conversation.lastReply ?? {};
  const carriesOn = kind === 'answer' && calls.length > 0 && FOLLOW_UP.test(text) && text.endsWith('?');
  const followed = carriesOn ? followUp(catalog, text, turn) : [];
  return followed.length > 0 ? followed : answers(catalog, open, text, turn);
}

/** A failed try at the one date or code that was asked for is proposed as it is, so that its form is explained. */
function misshapen(catalog: Catalog, text: string, turn: TurnContext): Call | undefined {
  const [only, another] = openParametersOf(turn.conversation.tasks, catalog);
  if (!only || another || !['date', 'code'].includes(kindOf(only.schema))) return undefined;
  if (!/\d/.test(text) || text.split(' ').length > MAX_WORDS_IN_VALUE) return undefined;
  if (findValues(text, only.schema, turn).length > 0) return undefined;
  const args = withValueAt(only.tool, {}, only.name, text);
  return acceptArguments(only.tool, args).invalid.length > 0 ? { tool: only.tool, args } : undefined;
}

/** "Where is A-1001?" names no tool, but only one read may take a code of that pattern. */
function byCodeAlone({ tools }: Catalog, text: string, speaker: Speaker): Call[] {
  const takesCode = (tool: Tool) => slotsOf(tool).some(({ kind, required }) => kind === 'code' && required);
  const reads = tools.length > MAX_TOOLS_TRIED ? [] : tools.filter((tool) => tool.effect === 'read' && takesCode(tool));
  const calls = reads.map((tool) => ({ tool, args: fill(text, tool, speaker, { maxForeignWords: 0 }) }));
  const complete = calls.filter(({ tool, args }) => missingArguments(tool, args).length === 0);
  return complete.length === 1 ? complete : [];
}

/** The tools of the open tasks and confirmations. */
function openTools(catalog: Catalog, { conversation: { tasks, waits } }: TurnContext): Tool[] {
  const names = [...tasks, ...waits.filter(({ waitingFor }) => waitingFor === 'user')].map(({ tool }) => tool);
  return [...new Set(names)].flatMap((name) => catalog.find(name) ?? []);
}

/** Small talk, unless the team has a tool for it or it is the message that a task asked for. */
function smallTalkIn({ config, catalog }: Setting, text: string, turn: TurnContext): SmallTalk | undefined {
  const talk = readSmallTalk(text, { ...turn, wording: config.wording })?.kind;
  if (!talk || routesFor(catalog.tools, text).some(({ named }) => named === 1)) return undefined;
  const asked = openParametersOf(turn.conversation.tasks, catalog);
  return talk !== 'help' && asked.some(({ name }) => MESSAGE.test(wordsOfName(name))) ? undefined : talk;
}

function callsFor(catalog: Catalog, text: string, turn: TurnContext): Call[] {
  const open = openTools(catalog, turn);
  const serve = ({ text, route }: Request): Call[] => {
    const inHand = valuesInHand(catalog, open, text, turn);
    if (!route) return inHand;
    const isSure = route.confidence >= MIN_CONFIDENCE_OVER_ANSWER || (route.named >= 0.5 && text.split(' ').length > 2);
    return inHand.length > 0 && !isSure ? inHand : newCalls(route.tool, text, turn);
  };
  const calls = requestsIn(catalog.tools, text, open).flatMap(serve);
  if (calls.length > 0) return calls;
  // An unclear answer is a turn without progress, which the gate counts.
  return open[0] ? [misshapen(catalog, text, turn) ?? { tool: open[0], args: {} }] : byCodeAlone(catalog, text, turn);
}

export function rulesProposer({ config, catalog }: Setting): Proposer {
  // Where a model is configured, the rules are reached only when every model is down.
  const unserved: Proposal = config.model
    ? { by: 'rules', ending: 'error', stopReason: 'model_unavailable' }
    : { by: 'rules', ending: 'fallback' };

  function answerTo(talk: SmallTalk, turn: TurnContext): Proposal {
    const [open] = openTools(catalog, turn);
    // A team that has a service for other questions wants its answer to these too.
    if (config.fallback && !open) return unserved;
    const text = replyTo(talk, { config, catalog }, { language: turn.language, isBrief: open !== undefined });
    // A call with no values has the gate ask its question, or show its confirmation, again.
    return { by: 'rules', text, ...(open && { calls: [{ name: open.name, arguments: '{}' }] }) };
  }

  /** A yes or a no that answers nothing asked for nothing, so it is owed no apology. */
  function refusalOf(text: string, turn: TurnContext): Proposal {
    const said = config.model || config.fallback ? undefined : readAnswer(text, { ...turn, wording: config.wording });
    if (!said || said === 'refresh') return unserved;
    return { ...unserved, text: voiceOf(config, turn.language).say('nothingOpen') };
  }

  return async (turn) => {
    if (turn.step > 0 || turn.outcomes.length > 0 || !turn.message) return { by: 'rules', ending: 'outcomes' };
    const text = clip(turn.message.text.trim(), MAX_LENGTH);
    const talk = config.model ? undefined : smallTalkIn({ config, catalog }, text, turn);
    if (talk) return answerTo(talk, turn);
    const calls = callsFor(catalog, text, turn);
    if (calls.length === 0) return refusalOf(text, turn);
    if (config.model && calls.some(({ tool }) => tool.effect === 'write')) return unserved;
    return {
      by: 'rules',
      calls: calls.map(({ tool, args }) => ({ name: tool.name, arguments: JSON.stringify(args) })),
    };
  };
}
