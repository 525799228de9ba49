// Gathers the tools, the sources' texts and the attachments into one request, and fits it.

import type { Endpoint } from '../../protocol/config/model.js';
import type { Entry, Proposal } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';
import { isOpenAi } from '../models/client.js';
import { attachmentsOf, type ModelRequest, type Revision } from '../models/exchange.js';
import { plausibleRoom, sumOf, tokensOf } from '../models/tokens.js';
import { loadAttachments } from './attachments.js';
import { fit } from './fit.js';
import { asShown, asStored, newNotes, recalled } from './notes.js';
import { offerTools, owesChosenCall } from './offer-tools.js';
import { ownText } from './own-text.js';
import { type ModelStep, passed } from './send.js';
import { summariser } from './summarise.js';
import { annotate } from './transcript.js';
import { entriesSoFar, type TurnContext } from './turn-context.js';

/** Of a request's room, the most that tool definitions may take. */
const TOOLS_SHARE = 0.6;

interface Target {
  endpoint: Endpoint;
  /** Tokens that the request may take. */
  room: number;
  revisions: Revision[];
}

/** The system message and the tools of a step, which the configuration decides, and the sources' notes. */
export async function briefOf(step: Omit<ModelStep, 'model' | 'memo'>, { endpoint, room }: Omit<Target, 'revisions'>) {
  const { turn, config, catalog, sources } = step;
  const onlyChosen = owesChosenCall(catalog, turn);
  const toolsRoom = plausibleRoom(endpoint, room) * TOOLS_SHARE;
  const { definitions, offered } = await offerTools({ config, catalog, turn, room: toolsRoom, onlyChosen });
  const tools = await passed(step, 'tools', definitions);
  const names = tools.map(({ name }) => name);
  const texts = [ownText(turn), ...(await Promise.all(sources.map((source) => source.text(turn, names))))];
  const system = texts.flatMap((text) => text.system || []).join('\n\n');
  // By this a replay tells that the prompt has changed.
  const promptHash = hashOf([system, JSON.stringify(tools), turn.message?.text]);
  return { system, tools, texts, offered, promptHash, onlyChosen };
}

/** The request, and what a proposal that answers it must keep of it. */
export async function buildRequest(step: ModelStep, { endpoint, room, revisions }: Target) {
  const { turn, memo } = step;
  const { model: options, outputSchema } = turn.options;
  const { system, tools, texts, offered, promptHash, onlyChosen } = await briefOf(step, { endpoint, room });
  const files = await loadFiles(step, endpoint, entriesSoFar(turn));
  const enforcesSchema = (endpoint.structuredOutput ?? isOpenAi(endpoint)) && outputSchema?.type === 'object';
  const frame: ModelRequest = {
    system,
    entries: [],
    files,
    revisions,
    tools,
    toolChoice: toolChoiceOf(turn, onlyChosen),
    options,
    // A response held to the schema could neither continue another nor approve of it.
    outputSchema: enforcesSchema && revisions.length === 0 ? outputSchema : undefined,
    cacheKey: hashOf(turn.conversationId),
  };

  const notes = texts.flatMap((text) => text.notes ?? []);
  const turns = turn.past.turns.map((past) => ({ ...past, entries: recalled(past.entries, texts) }));
  const entries = recalled(turn.entries, texts);
  const request = await fit(frame, {
    turn: { past: { ...turn.past, turns }, entries },
    // Earlier turns may have to go, so room is kept for each note that only they hold.
    room: room - sumOf(newNotes(notes, { shown: entries, thisTurn: entries }), ({ text }) => tokensOf(text)),
    summaries: memo.summaries,
    summarise: summariser(step, { endpoint, room, files }),
  });
  const added = newNotes(notes, { shown: request.entries, thisTurn: entries });
  annotate(request.entries, { notes: asShown(added) });
  const record: Pick<Proposal, 'model' | 'told'> = {
    model: { name: endpoint.name, promptHash, ...(offered && { offered }) },
    told: { notes: asStored(added), ended: turn.newlyEnded },
  };
  return { request, record };
}

function toolChoiceOf({ options, mustAnswer, outcomes }: TurnContext, onlyChosen: boolean): ModelRequest['toolChoice'] {
  if (onlyChosen) return 'required';
  const wanted = options.model?.toolChoice;
  if (mustAnswer || wanted === 'none') return 'none';
  // A demand that held for every step would never let the model answer.
  return wanted === 'required' && outcomes.length === 0 ? 'required' : undefined;
}

async function loadFiles({ config, store, turn, memo }: ModelStep, endpoint: Endpoint, entries: Entry[]) {
  const { conversationId } = turn;
  // A picture cannot be searched for private values.
  const accepts =
    config.private || memo.textOnly.has(endpoint)
      ? { images: false, pdf: false }
      : { images: endpoint.images, pdf: endpoint.pdf ?? isOpenAi(endpoint) };
  const files: ModelRequest['files'] = new Map();
  for (const attachment of attachmentsOf(entries)) {
    files.set(attachment.id, await loadAttachments({ store, conversationId, attachments: [attachment], accepts }));
  }
  return files;
}
