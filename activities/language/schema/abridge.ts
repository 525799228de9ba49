// Makes a schema fit for a prompt: finite, small, and in the keywords that every provider accepts.

import type { Schema } from '../../../protocol/tool.js';
import { memoized } from '../../../support/lazy.js';
import { clip } from '../../../support/text.js';
import { plainText } from '../markup.js';
import { ASSERTIONS } from './assertions.js';
import { takesFile } from './files.js';
import { branchesOf, isObjectSchema, objectSchemaOf, otherPropertiesOf } from './shape.js';

/** As JSON. Only a schema with very many properties of its own stays larger, since those are always kept. */
const MAX_CHARACTERS = 8000;

interface Detail {
  /** Levels of objects and arrays. */
  depth: number;
  /** Characters of a description. */
  text: number;
  /** A longer enum is left out. */
  choices: number;
}

const DETAILS: Detail[] = [
  { depth: 8, text: 1000, choices: 600 },
  { depth: 8, text: 150, choices: 60 },
  { depth: 4, text: 100, choices: 30 },
  { depth: 3, text: 100, choices: 30 },
  { depth: 2, text: 100, choices: 30 },
  { depth: 1, text: 100, choices: 30 },
];
const LEAST_DETAIL: Detail = { depth: 1, text: 0, choices: 10 };

const FILE_HINT = 'The name of a file attached to the conversation.';

/** The schema as a model or a user is shown it. */
export const abridge = memoized((schema: Schema): Schema => fit(schema, forReaders));

/**
 * What a tool's fingerprint covers of its schema. Waiting confirmations hold that fingerprint, so any change to this
 * result voids them at the next upgrade: put what only readers need in `forReaders`.
 */
export const essenceOf = (schema: Schema): Schema => fit(schema, ownKeywords);

/** Gives the keywords of `shown` that hold no other schema. `path` leads from the root to the schema that it stands for. */
type Keywords = (shown: Schema, detail: Detail, path: Schema[]) => Schema;

function fit(schema: Schema, keywordsOf: Keywords): Schema {
  let short: Schema | undefined;
  for (const detail of DETAILS) short ??= write(schema, { detail, keywordsOf }, MAX_CHARACTERS);
  return short ?? write(schema, { detail: LEAST_DETAIL, keywordsOf }, Number.POSITIVE_INFINITY) ?? {};
}

function forReaders(shown: Schema, detail: Detail, path: Schema[]): Schema {
  const { description, markup } = shown;
  const short = ownKeywords(markup && description ? { ...shown, description: plainText(description) } : shown, detail);
  if (shown.marks) short.marks = shown.marks;
  if (path.some(({ place }) => place)) return short;
  const [schema = {}, parent] = path.toReversed();
  if (parent && schema.nullable) short.nullable = true;
  if (takesFile(schema)) short.description = `${short.description ?? ''}\n${FILE_HINT}`.trim();
  return short;
}

/** `undefined` if it takes more than `room` characters, which is found out without writing much more than that. */
function write(
  root: Schema,
  { detail, keywordsOf }: { detail: Detail; keywordsOf: Keywords },
  room: number,
): Schema | undefined {
  function visit(schema: Schema, ancestors: Schema[]): Schema {
    const branches = branchesOf(schema);
    const shown = (branches.every(isObjectSchema) && objectSchemaOf(schema)) || collapsed(schema, branches);
    const path = [...ancestors, schema];
    const short = keywordsOf(shown, detail, path);
    room -= JSON.stringify(short).length;
    if (room < 0) return short;
    if (shown.anyOf) {
      const forms = branches.map((branch) => JSON.stringify({ ...visit(branch, ancestors), description: undefined }));
      const anyOf = [...new Set(forms)].map((form): Schema => JSON.parse(form));
      return anyOf.length === 1 ? { ...short, ...anyOf[0] } : { ...short, anyOf };
    }

    if (short.type === 'array') short.items = {};
    const isCut = ancestors.length >= detail.depth || ancestors.includes(schema);
    if (shown.items)
      short.items = isCut ? keywordsOf(shown.items, LEAST_DETAIL, [...path, shown.items]) : visit(shown.items, path);
    if (short.items?.type === 'array') short.items.items ??= {};
    if (isCut || !shown.properties) return short;

    const properties = Object.entries(shown.properties);
    for (const [name] of properties) room -= name.length + '"":,'.length;
    short.properties = Object.fromEntries(properties.map(([name, property]) => [name, visit(property, path)]));
    if (shown.required?.length) short.required = shown.required;
    if (otherPropertiesOf(shown)) short.additionalProperties = true;
    return short;
  }
  const short = visit(root, []);
  return room < 0 ? undefined : short;
}

/** A union of enums is one enum. */
function collapsed(schema: Schema, branches: Schema[]): Schema {
  if (!schema.anyOf || !branches.every((branch) => branch.enum && branch.type === branches[0]?.type)) return schema;
  const values = new Set(branches.flatMap((branch) => branch.enum));
  return { ...schema, type: branches[0]?.type, anyOf: undefined, enum: [...values] };
}

function ownKeywords(schema: Schema, { text, choices }: Detail): Schema {
  const kept = ['type', 'format', 'pattern', 'default', ...ASSERTIONS].filter((keyword) => {
    const rule = schema[keyword];
    // Generators write out the limits of the number type itself, which tell a model nothing.
    return rule !== undefined && !(typeof rule === 'number' && Math.abs(rule) >= Number.MAX_SAFE_INTEGER);
  });
  const short: Schema = Object.fromEntries(kept.map((keyword) => [keyword, schema[keyword]]));
  if (schema.enum && schema.enum.length <= choices) short.enum = schema.enum;
  if (schema.title && text > 0) short.title = clip(schema.title, text);
  if (schema.description && text > 0) short.description = clip(schema.description, text);
  return short;
}
