// Tools written with `defineTool`. They run in the worker's own process.
import { resolve } from 'node:path';
import { z } from 'zod';
import { codeSourceSchema, type SourceOf } from '../../../protocol/config/tools.js';
import type { CodeTool } from '../../../protocol/define-tool.js';
import { messageOf, UsageError } from '../../../support/errors.js';
import { importModule } from '../../../support/import-module.js';
import { childOf, isObject, type JsonObject, own, toText } from '../../../support/json.js';
import { lazy } from '../../../support/lazy.js';
import { withChild } from '../../language/schema/arguments.js';
import { parametersFrom } from '../../language/schema/parameters.js';
import { Failure, MAX_RESULT_BYTES, tooLarge } from '../failure.js';
import type { Operation, Source } from '../operation.js';
import { withUploads } from '../uploads.js';

export async function loadModule({ module }: SourceOf<'module'>, dir: string): Promise<Source> {
  const file = resolve(dir, module);
  const exported = Object.entries(await importModule(file)).flatMap(([name, value]) =>
    [value].flat().map((each) => ({ name, each })),
  );
  const tools = exported
    .filter(({ each }) => isObject(each) && isObject(each.code))
    .map(({ name, each }) => {
      const { data, error } = codeSourceSchema.safeParse(each);
      if (!data) throw new UsageError(`${file}: the export "${name}" ${error.issues[0]?.message}.`);
      return data.code;
    });
  if (tools.length === 0) throw new UsageError(`${file} exports no tool. Export values of defineTool({ … }).`);
  return { operations: [...new Set(tools)].map(codeOperation) };
}

export function codeOperation(tool: CodeTool): Operation {
  const { name, description, readOnly = false, parameters = z.object({}) } = tool;
  const described = jsonSchemaOf(name, parameters);
  const schema = lazy(() => parametersFrom(described));
  return {
    name,
    description,
    readOnly,
    target: 'code',
    parameters: schema,
    async prepare({ args, context, effect }) {
      const parsed = await parse(parameters, await withUploads(schema(), args, context));
      if (!parsed.success) throw new Failure('invalid', z.prettifyError(parsed.error));
      return async (_, signal) => {
        const value = await (async () => tool.run(parsed.data, { ...context, signal }))().catch(rethrow);
        const body = value === undefined ? '' : toText(value);
        if (Buffer.byteLength(body) <= MAX_RESULT_BYTES) return { ok: true, body };
        if (effect === 'write') return { ok: true, body: '' };
        throw tooLarge();
      };
    },
  };
}

/** The types that JSON lacks: how each is described, and how it is made of a value that fits that description. */
const BEYOND_JSON: Record<string, { schema: JsonObject; revive(text: string): unknown }> = {
  bigint: { schema: { type: 'integer' }, revive: BigInt },
  date: { schema: { type: 'string', format: 'date-time' }, revive: (text) => new Date(text) },
};

/** zod itself says where it wants such a type. */
async function parse(parameters: z.ZodType, args: unknown) {
  const parsed = await parameters.safeParseAsync(args);
  let revived = args;
  for (const issue of parsed.error?.issues ?? []) {
    const type = issue.code === 'invalid_type' && own(BEYOND_JSON, issue.expected);
    const keys = issue.path.map(String);
    if (type) revived = withChild(revived, keys, type.revive(String(keys.reduce(childOf, args))));
  }
  return revived === args ? parsed : parameters.safeParseAsync(revived);
}

/** By name, since a tool's module may have its own copy of the class. */
function rethrow(error: unknown): never {
  throw error instanceof Error && error.name === 'ToolFailure' ? new Failure('invalid', error.message) : error;
}

function jsonSchemaOf(name: string, parameters: z.ZodType) {
  try {
    const described = z.toJSONSchema(parameters, {
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        const { type } = zodSchema._zod.def;
        Object.assign(jsonSchema, own(BEYOND_JSON, type)?.schema);
        // zod strips the keys that it does not know, so a confirmation must not show them.
        if (type === 'object') jsonSchema.additionalProperties ??= false;
      },
    });
    if (described.type && described.type !== 'object') throw new Error(`it is of type ${described.type}`);
    return described;
  } catch (cause) {
    throw new UsageError(`The parameters of the tool ${name} must be a zod 4 object: ${messageOf(cause)}`, { cause });
  }
}
