// One step of the model proposer, on a real store and catalog, with the scripted model.

import { onTestFinished } from 'vitest';
import { createChecks } from '../../activities/checks/index.js';
import { checkModels } from '../../activities/models/check-models.js';
import { shortlistOf } from '../../activities/prompt/shortlist.js';
import { loadSources } from '../../activities/prompt/sources.js';
import { withChosenTool } from '../../activities/proposers/chosen-tool.js';
import { modelProposer } from '../../activities/proposers/model/index.js';
import { loadCatalog } from '../../activities/tools/catalog.js';
import { readResultTool } from '../../activities/tools/view.js';
import { newConversation } from '../../protocol/conversation.js';
import { openStore } from '../../store/open.js';
import { parseConfig } from '../../support/load-config.js';
import { makeFolder, startModel } from '../support/index.js';
import { shopDocument } from '../support/shop-operations.js';

export async function proposing(written = {}) {
  const model = await startModel();
  const { dir, remove } = makeFolder({ 'shop.json': shopDocument(model.baseUrl) });
  const store = await openStore({ dataDir: dir });
  onTestFinished(async () => {
    await Promise.all([model.stop(), store.close()]);
    remove();
  });
  const scripted = { name: 'main', baseUrl: model.baseUrl, ...written.model };
  const config = parseConfig({ tools: [{ openapi: 'shop.json' }], ...written, model: scripted }, dir);
  const services = {
    config,
    store,
    catalog: await loadCatalog(config, (tools) =>
      [readResultTool(store)].concat(shortlistOf(config, tools).searchTool ?? []),
    ),
    checks: createChecks(config, checkModels),
  };
  const proposer = withChosenTool(services, modelProposer({ ...services, sources: await loadSources(services) }));
  await store.conversations.ensure('c', 'run');

  const readers = { text: '' };
  const stream = {
    text: (delta) => (readers.text += delta),
    reasoning() {},
    reset: () => (readers.text = ''),
  };
  /** Steps with the same `text` belong to one turn. */
  const propose = (text, facts = {}) =>
    proposer({
      conversationId: 'c',
      messageId: text,
      conversation: newConversation(),
      message: { text, ...facts.options },
      options: {},
      now: Date.UTC(2031, 2, 4, 23, 30),
      timeZone: 'Europe/Tallinn',
      language: 'en',
      step: 0,
      past: { turns: [] },
      entries: [{ role: 'user', text }],
      outcomes: [],
      newlyEnded: [],
      mustAnswer: false,
      attempt: 1,
      lastAttempt: false,
      spentUsd: () => 0,
      meter() {},
      stream,
      signal: new AbortController().signal,
      ...facts,
    });
  return { model, store, readers, propose, asked: () => model.requests.map((request) => request.model) };
}

export const offeredIn = ({ tools = [] }) => tools.map((tool) => tool.function.name);

/** A call and its result. */
export const lookup = (number, result) => [
  { role: 'assistant', text: '', calls: [{ id: `call${number}`, name: 'getOrder', arguments: `{"n":${number}}` }] },
  { role: 'tool', id: `call${number}`, text: result },
];
