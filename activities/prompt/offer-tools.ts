// Which tools one request offers.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Config } from '../../protocol/config/index.js';
import type { Catalog, Tool } from '../../protocol/tool.js';
import { parseJson } from '../../support/json.js';
import { jsonTokens } from '../models/tokens.js';
import { builtinName } from '../tools/builtin.js';
import { MAX_TOOLS, shortlistOf } from './shortlist.js';
import { definitionOf } from './tool-definition.js';
import { entriesSoFar, type TurnContext } from './turn-context.js';

const foundSchema = z.object({ tools: z.array(z.object({ name: z.string() })) });

interface Offer {
  config: Config;
  catalog: Catalog;
  turn: TurnContext;
  /** Tokens that the definitions may take. Past it, the tools that match least are left out. */
  room: number;
  /** Whether the model has to call one of the caller's chosen tools. */
  onlyChosen: boolean;
}

/** The definitions to send. `offered` names the team's tools among them, if they are a shortlist that has changed. */
export async function offerTools({ config, catalog, turn, room, onlyChosen }: Offer) {
  const chosen = chosenTools(catalog, turn);
  // Errand's own tools are there from the start, useful yet or not: one more would void the provider's cache.
  const builtins = catalog.builtins.filter(({ usualName }) => !onlyChosen && !(chosen && usualName === 'search_tools'));
  const said = turn.entries.findLast(({ role }) => role === 'user')?.text;
  const query = [...new Set([turn.conversation.originalQuery, turn.message?.text, said])].join('\n');
  const after = turn.past.turns.at(-1)?.entries.findLast(({ role }) => role === 'assistant')?.text;
  const keep = chosen?.map(({ name }) => name) ?? toolsInUse(turn, builtinName(catalog.builtins, 'search_tools'));
  const before = chosen ? undefined : offeredLast(turn);
  const { shortlist } = shortlistOf(config, catalog.tools);
  let limit = Math.min(MAX_TOOLS - builtins.length, chosen?.length ?? MAX_TOOLS);
  for (;;) {
    const tools = await shortlist({ query, after, keep, before, limit, signal: turn.signal });
    const definitions = [...tools, ...builtins].map(definitionOf);
    if (tools.length <= 1 || jsonTokens(definitions) <= room) {
      const names = tools.map(({ name }) => name);
      const isNew = !chosen && tools.length < catalog.tools.length && !isDeepStrictEqual(names, before);
      return { definitions, offered: isNew ? names : undefined };
    }
    limit = Math.floor(tools.length * 0.75);
  }
}

const offeredLast = (turn: TurnContext) =>
  entriesSoFar(turn)
    .map((entry) => (entry.role === 'assistant' ? undefined : entry.offered))
    .findLast(Boolean);

/** The most needed first. */
function toolsInUse({ conversation: { tasks, waits, lastCalls }, outcomes }: TurnContext, search: string): string[] {
  const open = [...tasks, ...waits].map(({ tool }) => tool);
  const thisTurn = outcomes
    .toReversed()
    .flatMap(({ tool, status, view }) => (tool === search && status === 'ok' ? namesIn(view) : tool));
  // A long turn leaves places for the tools that match the request.
  return [...new Set([...open, ...thisTurn, ...lastCalls.map(({ tool }) => tool)])].slice(0, MAX_TOOLS * 0.75);
}

const namesIn = (view: string) => foundSchema.safeParse(parseJson(view)).data?.tools.map(({ name }) => name) ?? [];

/** The tool of the chosen name, else those whose names begin with it. `undefined` if the caller chose none. */
export function chosenTools({ tools }: Catalog, { options: { tool } }: TurnContext): Tool[] | undefined {
  if (!tool) return undefined;
  const matches = tools.filter(({ name }) => name.startsWith(tool.name));
  const exact = matches.find(({ name }) => name === tool.name);
  return exact ? [exact] : matches;
}

/** True until the chosen tool has an outcome, in the turn of the message that chose it. */
export function owesChosenCall(catalog: Catalog, turn: TurnContext): boolean {
  const chosen = chosenTools(catalog, turn);
  if (!chosen || !turn.message || turn.mustAnswer) return false;
  return !turn.outcomes.some(({ tool }) => chosen.some(({ name }) => name === tool));
}
