// Gathers the tools, the sources' texts and the attachments into one request, and fits it.

import type { Endpoint } from '../../protocol/config/model.js';
import type { Entry } from '../../protocol/transcript.js';
import { hashOf } from '../../support/hash.js';
import { isOpenAi } from '../models/client.js';
import { attachmentsOf, type ModelRequest, type Revision } from '../models/exchange.js';
import { plausibleRoom } from '../models/tokens.js';
import { loadAttachments } from './attachments.js';
import { fit } from './fit.js';
import { offerTools, owesChosenCall } from './offer-tools.js';
import { ownText } from './own-text.js';
import { type ModelStep, passed } from './send.js';
import { summariser } from './summarise.js';

/** Of a request's room, the most that tool definitions may take. */
const TOOLS_SHARE = 0.6;

interface Target {
  endpoint: Endpoint;
  /** Tokens that the request may take. */
  room: number;
  revisions: Revision[];
}

/** The instructions and the tools of a step: the part of a request that the configuration decides. */
export async function briefOf(step: Omit<ModelStep, 'model' | 'memo'>, { endpoint, room }: Omit<Target, 'revisions'>) {
  const { turn, config, catalog, sources } = step;
  const { model: options } = turn.options;
  const entries = [...turn.past.turns.flatMap((past) => past.entries), ...turn.entries];
  const onlyChosen = owesChosenCall(catalog, turn);
  const mayCall = !turn.mustAnswer && (onlyChosen || options?.toolChoice !== 'none');
  const toolsRoom = plausibleRoom(endpoint, room) * TOOLS_SHARE;
  const offer = await offerTools({ config, catalog, turn, entries, room: toolsRoom, onlyChosen });
  const tools = mayCall ? await passed(step, 'tools', offer) : [];
  // Instructions that go with a tool still apply to the wording of its results.
  const offered = (mayCall ? tools : offer).map(({ name }) => name);
  const texts = [ownText(turn), ...(await Promise.all(sources.map((source) => source.text(turn, offered))))];
  const joined = (part: 'stable' | 'fresh') => texts.flatMap((text) => text[part] || []).join('\n\n');
  const system = joined('stable');
  const promptHash = hashOf([system, JSON.stringify(tools), turn.message?.text]);
  return { system, fresh: joined('fresh'), tools, promptHash, entries, onlyChosen, mayCall };
}

export async function buildRequest(step: ModelStep, { endpoint, room, revisions }: Target): Promise<ModelRequest> {
  const { turn, memo } = step;
  const { model: options, outputSchema } = turn.options;
  const { entries, onlyChosen, mayCall, tools, ...brief } = await briefOf(step, { endpoint, room });
  const files = await loadFiles(step, endpoint, entries);
  const enforcesSchema = (endpoint.structuredOutput ?? isOpenAi(endpoint)) && outputSchema?.type === 'object';

  const frame: ModelRequest = {
    ...brief,
    entries: [],
    files,
    revisions,
    tools,
    // A demand that held for every step would never let the model answer.
    mustCall: tools.length > 0 && (onlyChosen || (options?.toolChoice === 'required' && turn.outcomes.length === 0)),
    options: mayCall ? options : { ...options, hostedTools: [] },
    // A response held to the schema could neither continue another nor approve of it.
    outputSchema: enforcesSchema && revisions.length === 0 ? outputSchema : undefined,
    cacheKey: hashOf(turn.conversationId),
  };
  return fit(frame, { turn, room, summaries: memo.summaries, summarise: summariser(step, { endpoint, room, files }) });
}

async function loadFiles({ store, turn, memo }: ModelStep, endpoint: Endpoint, entries: Entry[]) {
  const { conversationId } = turn;
  const accepts = memo.textOnly.has(endpoint)
    ? { images: false, pdf: false }
    : { images: endpoint.images, pdf: endpoint.pdf ?? isOpenAi(endpoint) };
  const files: ModelRequest['files'] = new Map();
  for (const attachment of attachmentsOf(entries)) {
    files.set(attachment.id, await loadAttachments({ store, conversationId, attachments: [attachment], accepts }));
  }
  return files;
}
