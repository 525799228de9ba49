import { z } from 'zod';
import type { CodeTool } from '../define-tool.js';
import { authSchema, headersSchema, httpUrl } from './credentials.js';
import { duration } from './duration.js';
import { policyOverrideKeys } from './policy.js';

const count = z.number().int().positive();
const patterns = z.array(z.string().min(1));
const timeout = duration.refine((ms) => ms > 0 && ms <= 600_000, 'must be more than 0 and at most 10m');

/** What a source sets for all its tools, and an override for one. */
const settings = z
  .strictObject({
    readOnly: z.boolean().describe('True makes it a read: never confirmed, but retried and cached. False, a write.'),
    confirm: z.enum(['user', 'approver', 'none']).describe('Who must agree to a call. For a write, `user` by default.'),
    idempotent: z.boolean().describe('Whether a write may be sent again, under the same Idempotency-Key.'),
    cacheTtl: duration.describe("How long a read's result is reused in its conversation; 0 for never."),
    timeout: timeout.describe('For one attempt: 10s for a read and 30s for a write by default.'),
    attempts: count.max(10).describe('Attempts in all, where another is safe and could help. 3 by default.'),
  })
  .partial();

const source = settings.extend({
  include: patterns.optional().describe('Only tools with one of these names or tags. `*` stands for any text.'),
  exclude: patterns.optional().describe('No tool with one of these names or tags. `*` stands for any text.'),
  prefix: z.string().optional().describe("Put before each tool's name."),
  concurrency: count.optional().describe('Calls in flight at once on one worker. Others wait, up to their timeout.'),
  breaker: z
    .strictObject({ failures: count.default(10), cooldown: duration.prefault('10s') })
    .prefault({})
    .describe('After this many failed attempts in a row, a tool is refused at once until the cooldown has passed.'),
});

const remote = source.extend({
  headers: headersSchema.optional().describe('Sent with every request.'),
  auth: authSchema.optional(),
});

const openapi = remote.extend({
  openapi: z.string().min(1).describe('The path or URL of an OpenAPI 3 or Swagger 2 document, in YAML or JSON.'),
  baseUrl: httpUrl.optional().describe("Replaces the document's servers, their paths included."),
  serverVariables: z.record(z.string(), z.string()).optional().describe("Values for the servers' {variables}."),
});

const endpoints = remote.extend({
  endpoints: z.string().min(1).describe('The path of an endpoint file.'),
  baseUrl: httpUrl.optional().describe('Replaces the origin of every URL in the file.'),
});

const mcp = remote.extend({
  mcp: z.union([
    z.strictObject({
      command: z.string().min(1).describe("Started in the configuration's folder, and again if it exits."),
      args: z.array(z.string()).default([]),
      env: z.record(z.string(), z.string()).default({}).describe('It inherits little else than PATH and HOME.'),
    }),
    z.strictObject({ url: httpUrl.describe('A streamable HTTP endpoint.') }),
  ]),
  listAs: z
    .string()
    .min(1)
    .optional()
    .describe('With a userToken: the userId whose token lists the tools at the start.'),
  trustHints: z.boolean().default(false).describe("Whether the server's readOnlyHint makes a tool a read."),
});

const module = source.extend({
  module: z.string().min(1).describe('The path of a .ts or .js file that exports values of defineTool.'),
});

export const codeSourceSchema = source.extend({
  code: z.custom<CodeTool>(
    (tool) => z.object({ name: z.string().min(1), description: z.string(), run: z.function() }).safeParse(tool).success,
    'must come from defineTool({ name, description, run })',
  ),
});

const declaredTool = z.strictObject({
  name: z.string().min(1),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()).default({ properties: {} }).describe('A JSON Schema.'),
  readOnly: z.boolean().default(false),
});

const client = source.extend({
  client: declaredTool.describe("A tool that the caller's own program runs."),
});

const workflow = source.extend({
  workflow: declaredTool
    .extend({
      type: z.string().trim().min(1).describe('The workflow type. Its one input is the arguments.'),
      taskQueue: z.string().trim().min(1).describe("The task queue of the team's own worker."),
    })
    .describe("A tool that starts one of the team's Temporal workflows."),
});

const sourceSchema = z.union(
  [openapi, endpoints, mcp, module, client, workflow, codeSourceSchema],
  'must have one of the keys openapi, endpoints, mcp, module, client and workflow',
);

const contextPath = z
  .string()
  .regex(/^context(\.[^.]+)+$/, 'must be a path in the context, such as context.customerId')
  .transform((path) => path.split('.').slice(1));

/** YAML reads an unquoted `false` as a boolean, which means the same as the expression. */
const condition = z.union(
  [
    z.string().trim().min(1),
    z.boolean().transform(String),
    z.custom<(scope: { result: unknown }) => boolean | Promise<boolean>>((value) => typeof value === 'function'),
  ],
  'must be JSONata, or a function in errand.ts',
);
const period = duration.refine((ms) => ms > 0, 'must be more than 0');

const finish = z
  .strictObject({
    poll: period
      .optional()
      .describe("How often the 202's Location is read. Without it, your backend sends the result."),
    ok: condition.optional().describe('JSONata on `result`: the job has succeeded. By default, any answer but a 202.'),
    failed: condition.optional().describe('JSONata on `result`: the job has failed.'),
    within: period.describe('After this long, the outcome is unknown.'),
  })
  .refine(({ poll, ok, failed }) => poll !== undefined || !(ok || failed), {
    path: ['poll'],
    message: 'is needed beside ok or failed, which judge what a poll reads',
  })
  .refine(({ poll, within }) => !(Number(poll) >= within), { path: ['poll'], message: 'must be less than within' })
  .describe('A 202 leaves the call running until its job ends.');

const override = settings.extend({
  ...policyOverrideKeys,
  deny: z.boolean().optional().describe('True takes the tool out of the catalog: it is neither offered nor run.'),
  description: z.string().optional().describe('Replaces what the model and the search are told about the tool.'),
  examples: z
    .array(z.string().trim().min(1).max(200))
    .max(1000)
    .optional()
    .describe('Things that users say for this tool, in any language. The rules and the shortlist go by them.'),
  bind: z
    .record(z.string(), contextPath)
    .optional()
    .describe('Parameters, or fields such as customer.id, that come from the context alone.'),
  template: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe('Liquid that words the result with no model call; one text, or one for each language.'),
  project: z.string().optional().describe('JSONata that reshapes a result. What it leaves out is never stored.'),
  failed: condition
    .optional()
    .describe('JSONata on `result` that marks a 2xx as a failure. "false" accepts even `ok: false` as a success.'),
  finish: finish.optional(),
});

export const toolsKeys = {
  tools: z.array(sourceSchema).default([]).describe('Where the tools come from.'),
  overrides: z.record(z.string(), override).default({}).describe('Settings by tool name.'),
  cache: z.boolean().default(true).describe('False turns off the reuse of results, whatever else is set.'),
  cacheTtl: duration
    .optional()
    .describe("How long a read's result is reused in its conversation. By default the API's Cache-Control decides."),
};

export type SourceConfig = z.output<typeof sourceSchema>;
/** The configuration of one kind of source, named by its key. */
export type SourceOf<Key extends string> = Extract<SourceConfig, Record<Key, unknown>>;
export type Override = z.output<typeof override>;
