// This API as an OpenAPI 3.1 document, made from the schemas that check its requests.

import { createRequire } from 'node:module';
import { z } from 'zod';
import { replySchema, stateSchema } from '../protocol/reply.js';
import { signalSchemas } from '../protocol/signals.js';
import { listedCallSchema, listedConversationSchema, statsSchema } from '../protocol/staff.js';
import { chatSchema } from './adapters/ai-sdk-request.js';
import { completionSchema } from './adapters/openai-request.js';
import { orchestratedSchema } from './adapters/orchestrate.js';
import { orchestrateSchema } from './adapters/orchestrate-request.js';
import { payloadsSchema } from './codec.js';
import { messageBodySchema, pageSchema, resumeSchema } from './conversations.js';
import { sessionRequestSchema, sessionSchema } from './sessions.js';
import { callsQuery, conversationsQuery, statsQuery } from './staff.js';

interface Operation {
  route: `${'get' | 'post'} /${string}`;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** What a 200 holds: JSON, or text of a media type. */
  gives: z.ZodType | `text/${string}`;
  accepted?: z.ZodType;
  open?: true;
}

const text = z.string();
const anyObject = z.looseObject({});
const lineSchema = z.object({
  role: z.enum(['user', 'assistant']),
  text,
  messageId: text,
  at: z.number(),
  author: text.optional(),
});
const problemSchema = z.object({ type: text, title: text, status: z.int(), detail: text, messageId: text.optional() });
const acceptedSchema = z.object({ conversationId: text, messageId: text });
const components = new Map<z.ZodType, string>([
  [replySchema, 'Reply'],
  [stateSchema, 'State'],
  [problemSchema, 'Problem'],
]);

const ONE = '/v1/conversations/{id}';
const SSE = 'text/event-stream';

const signal = (path: string, summary: string, schema: z.ZodObject): Operation => {
  const { stamp, ...shape } = schema.shape;
  return { route: `post ${ONE}/${path}`, summary, body: z.strictObject(shape), gives: replySchema };
};

const operations: Record<string, Operation> = {
  createSession: {
    route: 'post /v1/sessions',
    summary: "A token for a user's or a staff member's browser",
    body: sessionRequestSchema,
    gives: sessionSchema,
  },
  sendMessage: {
    ...signal('messages', 'Send a message. With `Prefer: respond-async`, do not wait for it.', messageBodySchema),
    accepted: acceptedSchema,
  },
  decide: signal('decisions', 'Approve or deny a waiting call', signalSchemas.decision),
  sendResult: signal('results', 'Give the result or error of a running call', signalSchemas.result),
  notify: {
    ...signal('notify', 'Tell the user something, now or `at` a time', signalSchemas.notify),
    accepted: acceptedSchema,
  },
  handover: signal('handover', 'Give the conversation to a human, or back', signalSchemas.handover),
  cancel: signal(
    'cancel',
    'Stop the running turn and, unless `only` is given, drop tasks and waits',
    signalSchemas.cancel,
  ),
  settle: signal('settlements', 'Record how a write of unknown outcome ended', signalSchemas.settle),
  acknowledge: signal('acknowledgements', 'Mark a reply of kind `error` as seen', signalSchemas.acknowledge),
  getState: { route: `get ${ONE}`, summary: "The conversation's state", gives: stateSchema },
  getTranscript: {
    route: `get ${ONE}/messages`,
    summary: 'The transcript, oldest first',
    query: pageSchema,
    gives: z.object({ messages: z.array(lineSchema), next: text.optional() }),
  },
  getTrace: { route: `get ${ONE}/messages/{messageId}/trace`, summary: 'The steps of a turn', gives: anyObject },
  followEvents: { route: `get ${ONE}/events`, summary: 'Events as they happen', query: resumeSchema, gives: SSE },
  listConversations: {
    route: 'get /v1/conversations',
    summary: 'Conversations, the most recently active first',
    query: conversationsQuery,
    gives: z.object({ conversations: z.array(listedConversationSchema), next: text.optional() }),
  },
  listCalls: {
    route: 'get /v1/calls',
    summary: 'Calls, the newest first',
    query: callsQuery,
    gives: z.object({ calls: z.array(listedCallSchema), next: text.optional() }),
  },
  getStats: { route: 'get /v1/stats', summary: 'What became of tasks', query: statsQuery, gives: statsSchema },
  dismissPushes: {
    route: `post ${ONE}/pushes/dismiss`,
    summary: 'Delete the pushes that were given up',
    gives: z.object({ dismissed: z.int() }),
  },
  orchestrate: {
    route: 'post /orchestrate',
    summary: "Bürokratt's contract",
    body: orchestrateSchema,
    gives: orchestratedSchema,
  },
  orchestrateStream: {
    route: 'post /orchestrate/stream',
    summary: 'The same, streamed',
    body: orchestrateSchema,
    gives: SSE,
  },
  complete: {
    route: 'post /v1/chat/completions',
    summary: "OpenAI's protocol",
    body: completionSchema,
    gives: anyObject,
  },
  listModels: { route: 'get /v1/models', summary: "Errand as OpenAI's clients list it", gives: anyObject },
  chat: { route: 'post /v1/chat', summary: "The AI SDK's protocol", body: chatSchema, gives: SSE },
  resumeChat: { route: 'get /v1/chat/{id}/stream', summary: 'The running turn; 204 if there is none', gives: SSE },
  encode: { route: 'post /codec/encode', summary: 'Encrypt payloads', body: payloadsSchema, gives: payloadsSchema },
  decode: { route: 'post /codec/decode', summary: 'Decrypt payloads', body: payloadsSchema, gives: payloadsSchema },
  getHealth: { route: 'get /healthz', summary: '200 if messages can be taken', gives: anyObject, open: true },
  getMetrics: { route: 'get /metrics', summary: 'Prometheus metrics', gives: 'text/plain', open: true },
};

export function openApiDocument() {
  const paths: Record<string, object> = {};
  for (const [operationId, operation] of Object.entries(operations)) {
    const [method = '', path = ''] = operation.route.split(' ');
    paths[path] = { ...paths[path], [method]: { operationId, ...describe(operation) } };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Errand', version: createRequire(import.meta.url)('#root/package.json').version },
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
      schemas: Object.fromEntries([...components].map(([schema, name]) => [name, jsonSchemaOf(schema)])),
    },
  };
}

function describe({ route, summary, query, body, gives, accepted, open }: Operation) {
  const inPath = route.match(/(?<=\{)\w+/g) ?? [];
  const inQuery = Object.entries(query?.shape ?? {});
  return {
    summary,
    security: open && [],
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...inQuery.map(([name, schema]) => ({ name, in: 'query', schema: jsonSchemaOf(schema) })),
    ],
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      200: { description: 'Done', content: typeof gives === 'string' ? contentOf(text, gives) : contentOf(gives) },
      202: accepted && { description: 'Accepted', content: contentOf(accepted) },
      default: {
        description: "A problem, or an error in the route's own protocol",
        content: contentOf(problemSchema, 'application/problem+json'),
      },
    },
  };
}

function contentOf(schema: z.ZodType, mediaType = 'application/json') {
  const name = components.get(schema);
  return { [mediaType]: { schema: name ? { $ref: `#/components/schemas/${name}` } : jsonSchemaOf(schema) } };
}

function jsonSchemaOf(schema: z.ZodType) {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: 'input' });
  return described;
}
