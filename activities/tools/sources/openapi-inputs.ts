// The parameters and the body of one operation, in either OpenAPI's words or Swagger's.

import type { Schema } from '../../../protocol/tool.js';
import { type JsonObject, listOf, objectOf, own, textOf } from '../../../support/json.js';
import type { Resolver } from '../../language/schema/resolve.js';
import { objectSchemaOf } from '../../language/schema/shape.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { type Body, type Field, FORM, type Inputs, isJsonType, MULTIPART } from '../http/route.js';

const PLACES = ['path', 'query', 'header', 'cookie'] as const;
const COLLECTION_STYLES: Record<string, string> = {
  ssv: 'spaceDelimited',
  tsv: 'tabDelimited',
  pipes: 'pipeDelimited',
};

interface Described {
  document: JsonObject;
  item: JsonObject;
  operation: JsonObject;
  resolver: Resolver;
  credentials: CredentialSource;
}

export function inputsOf(described: Described): Inputs {
  const { document, resolver } = described;
  const isSwagger = document.swagger !== undefined;
  const parameters = parametersOf(described);
  const fields = parameters.flatMap((parameter): Field | [] => {
    const place = PLACES.find((each) => each === parameter.in);
    if (!place) return [];
    const usual = place === 'path' || place === 'header' ? 'simple' : 'form';
    return {
      name: String(parameter.name),
      place,
      required: parameter.required === true,
      schema: schemaOf(parameter, resolver),
      ...(isSwagger ? swaggerStyleOf(parameter) : styleOf(parameter, usual)),
    };
  });
  return { fields, body: isSwagger ? swaggerBodyOf(parameters, described) : bodyOf(described) };
}

/** The operation's own parameters replace those of its path that have the same name and place. */
function parametersOf({ item, operation, resolver, credentials }: Described): JsonObject[] {
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)].map((node) => resolver.follow(node));
  const keyOf = ({ name, in: place }: JsonObject) =>
    `${place} ${place === 'header' ? String(name).toLowerCase() : name}`;
  // Some APIs, Slack's among them, list the bearer token once more, as a parameter.
  const isToken = ({ name, description }: JsonObject) =>
    /^(access_)?token$/.test(String(name)) && /^authentication token/i.test(textOf(description));
  const hasToken = credentials.supplies('header', 'authorization');
  return [...new Map(all.map((parameter) => [keyOf(parameter), parameter])).values()].filter(
    (parameter) => parameter.name !== undefined && !(hasToken && isToken(parameter)),
  );
}

/** In Swagger, a parameter is its own schema. */
function schemaOf(parameter: JsonObject, { resolve }: Resolver): Schema {
  const [media] = Object.values(objectOf(parameter.content));
  return resolve(parameter, parameter.schema, objectOf(media).schema);
}

function styleOf({ style: given, explode, content }: JsonObject, usual: string) {
  const style = Object.keys(objectOf(content)).some(isJsonType) ? 'json' : textOf(given) || usual;
  return { style, explode: typeof explode === 'boolean' ? explode : style === 'form' };
}

const swaggerStyleOf = ({ collectionFormat }: JsonObject) => ({
  style: own(COLLECTION_STYLES, textOf(collectionFormat)) ?? 'form',
  explode: collectionFormat === 'multi',
});

const preferred = (mediaTypes: string[]) =>
  mediaTypes.find((type) => /^application\/json\s*(;|$)/.test(type)) ??
  mediaTypes.find(isJsonType) ??
  mediaTypes.find((type) => type.startsWith(FORM)) ??
  mediaTypes.find((type) => type.startsWith(MULTIPART)) ??
  mediaTypes[0];

/** Errand writes JSON and forms. A body of any other type is given whole, as text. */
function writable(mediaType: string, schema: Schema): Schema {
  const isForm = mediaType.startsWith(FORM) || mediaType.startsWith(MULTIPART);
  if (isJsonType(mediaType) || (isForm && objectSchemaOf(schema))) return schema;
  return { type: 'string', description: `The request body, as ${mediaType}. ${schema.description ?? ''}`.trim() };
}

function bodyOf({ operation, resolver }: Described): Body | undefined {
  const { content, required } = resolver.follow(operation.requestBody);
  const mediaType = preferred(Object.keys(objectOf(content)));
  if (!mediaType) return undefined;
  const media = objectOf(objectOf(content)[mediaType]);
  const styles = Object.entries(objectOf(media.encoding))
    .map(([name, encoding]) => [name, objectOf(encoding)] as const)
    .filter(([, { style, explode }]) => style !== undefined || explode !== undefined)
    .map(([name, encoding]) => [name, styleOf(encoding, 'form')]);
  const schema = writable(mediaType, resolver.resolve(media.schema));
  // Many documents forget `required: true`, so only an outright `false` excuses a body's required properties.
  const optional = required === false || (required !== true && !schema.type && !schema.anyOf);
  return { mediaType, schema, optional, styles: Object.fromEntries(styles) };
}

function swaggerBodyOf(parameters: JsonObject[], { document, operation, resolver }: Described): Body | undefined {
  const consumes = listOf(operation.consumes ?? document.consumes).map(String);
  const whole = parameters.find((parameter) => parameter.in === 'body');
  if (whole) {
    const mediaType = preferred(consumes) ?? 'application/json';
    return {
      mediaType,
      schema: writable(mediaType, resolver.resolve(whole.schema)),
      optional: whole.required === false,
    };
  }
  const form = parameters.filter((parameter) => parameter.in === 'formData');
  if (form.length === 0) return undefined;
  const isMultipart =
    form.some(({ type }) => type === 'file') || (consumes.includes(MULTIPART) && !consumes.includes(FORM));
  return {
    mediaType: isMultipart ? MULTIPART : FORM,
    schema: {
      type: 'object',
      properties: Object.fromEntries(form.map((field) => [field.name, schemaOf(field, resolver)])),
      required: form.filter(({ required }) => required === true).map(({ name }) => String(name)),
    },
    styles: Object.fromEntries(form.map((field) => [field.name, swaggerStyleOf(field)])),
  };
}
