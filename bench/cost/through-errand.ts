// The requests that a whole Errand sends for the same dialogue, with a script for its model.
import { isDeepStrictEqual } from 'node:util';
import type { ChatRequest, Move } from '../../test/support/chat-wire.js';
import { calls, respond, says, serve, stage } from '../../test/support/index.js';
import { type Beat, type Dialogue, isWrite, pythonJson, type Retail } from './retail.js';

export async function startErrand(retail: Retail) {
  const written: unknown[] = [];
  const api = await serve(({ url = '' }, response, body) => {
    const action = { name: url.slice(1), arguments: JSON.parse(body || '{}') };
    if (isWrite(action.name)) written.push(action.name);
    respond(response, 200, pythonJson(retail.run(action)));
  });
  const paths = retail.tools.map(({ name, description, parameters: schema }) => {
    const requestBody = { required: true, content: { 'application/json': { schema } } };
    return [`/${name}`, { post: { operationId: name, summary: description, requestBody } }];
  });
  const errand = await stage({
    files: {
      'retail.json': { openapi: '3.1.0', info: { title: 'Retail', version: '1' }, paths: Object.fromEntries(paths) },
    },
    config: {
      instructions: retail.policy,
      tools: [{ openapi: './retail.json', baseUrl: api.url }],
      overrides: Object.fromEntries(retail.tools.map(({ name }) => [name, { readOnly: !isWrite(name) }])),
    },
  });
  errand.owned(api);

  /** Throws unless the dialogue goes as scripted, since the comparison would then be of different work. */
  async function requestsFor({ opening, beats, farewell }: Dialogue): Promise<ChatRequest[]> {
    const { model } = errand;
    model.reset();
    written.length = 0;
    let next = 0;
    model.script(({ results }) => {
      const last = beats[next - 1];
      // The customer agreed and said more, so Errand asks the model to repeat the call.
      if (last && 'write' in last && results.length === 0) return calls(last.write.name, last.write.arguments);
      const beat = beats[next++];
      return beat ? moveFor(beat) : says(farewell);
    });

    const chat = errand.chat();
    let reply = await chat.say(opening);
    for (const [index, beat] of beats.entries()) {
      if ('read' in beat) continue;
      if (next !== index + 1) throw new Error(`Off the script at beat ${index}: ${reply.kind}: ${reply.text}`);
      reply = await chat.say(beat.answer);
    }
    const writes = beats.flatMap((beat) => ('write' in beat ? beat.write.name : []));
    if (!isDeepStrictEqual(written, writes)) throw new Error(`Expected the writes ${writes}, but got ${written}`);
    return [...model.requests];
  }
  return { requestsFor, stop: errand.stop };
}

function moveFor(beat: Beat): Move {
  if ('question' in beat) return says(beat.question);
  if ('read' in beat) return calls(beat.read.name, beat.read.arguments);
  return calls(beat.write.name, beat.write.arguments, { text: beat.explanation });
}
