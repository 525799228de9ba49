// Proofreads the parts of an OpenAPI document that shape a request. It mends in place what can mean only one thing.
// It refuses a slip that would send a request without one of its inputs, and warns of any other.
import { UsageError } from '../../../support/errors.js';
import { isObject, type JsonObject, listOf, objectOf, textOf } from '../../../support/json.js';
import { log } from '../../../support/log.js';
import { spelledAs } from '../../../support/nearest.js';
import { ASSERTIONS } from '../../language/schema/assertions.js';
import type { Resolver } from '../../language/schema/resolve.js';
import { asFlag, describeSlip, respell } from './spelling.js';

export const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace', 'query'];

const words = (text: string) => text.split(' ');
const SCHEMA_KEYS = [
  ...ASSERTIONS,
  ...words('$ref type format pattern enum const default nullable readOnly required title description example examples'),
  ...words('properties additionalProperties items allOf oneOf anyOf discriminator contentMediaType'),
  ...words(
    'minProperties maxProperties propertyNames patternProperties prefixItems additionalItems contains writeOnly',
  ),
];

/** The keys that Errand reads, and those of the specification that could pass for slips of them. */
const KEYS = {
  document: words('openapi swagger servers host basePath schemes consumes produces paths components definitions'),
  path: [...METHODS, ...words('$ref additionalOperations parameters servers summary')],
  operation: words(
    'operationId summary description tags parameters requestBody responses servers schemes consumes produces',
  ),
  parameter: [...SCHEMA_KEYS, ...words('name in schema content style explode collectionFormat')],
  body: words('$ref content required'),
  media: words('$ref schema encoding'),
  schema: SCHEMA_KEYS,
};
type Part = keyof typeof KEYS;

/** Without one of these, an input would be lost, a call would go elsewhere, or `exclude` would miss a tool. */
const VITAL = words('$ref servers basePath parameters requestBody tags name in required schema content properties');
const TYPES = words('string number integer boolean object array');
const STYLES = words('simple form label matrix spaceDelimited pipeDelimited deepObject cookie');

interface Described {
  label: string;
  document: JsonObject;
  resolver: Resolver;
}

export function proofreaderFor({ label, document, resolver }: Described) {
  const seen = new Set<JsonObject>();
  const pending: [node: unknown, part: Part, place: string][] = [];

  function refuse(place: string, problem: string): never {
    const advice = place === 'the top level' ? '' : ' If the document is not yours to mend, exclude the operation.';
    throw new UsageError(`${label}, ${place}: ${problem}${advice}`);
  }
  const warn = (place: string, problem: string) => log.warn({ document: label }, `${place}: ${problem}`);

  function checkKeys(object: JsonObject, part: Part, place: string): void {
    for (const slip of respell(object, KEYS[part]))
      (VITAL.includes(slip.meant) ? refuse : warn)(place, describeSlip(slip));
  }

  function visit(node: unknown, part: Part, place: string): void {
    if (!isObject(node) || seen.has(node)) return;
    seen.add(node);
    checkKeys(node, part, place);
    if (node.$ref !== undefined) {
      const target = resolver.targetOf(node);
      pending.push([target, part, place]);
      const problem = `the $ref "${node.$ref}" leads nowhere.`;
      // From 3.2 on, a sound reference may go by `$self`, which is not followed.
      if (target === undefined && document.$self !== undefined)
        refuse(place, `${problem} Make it relative to the file.`);
      // A lost schema leaves a value unchecked. A lost parameter or body may be the filter of a DELETE.
      if (part !== 'schema') {
        if (target === undefined) refuse(place, problem);
        return;
      }
    }
    if (part === 'path' || part === 'operation') visitOperation(node, place);
    if (part === 'parameter') visitParameter(node, place);
    if (part === 'body') visitBody(node, place);
    if (part === 'media') visitMedia(node, place);
    if (part === 'schema' || part === 'parameter') visitSchema(node, place);
  }

  function visitOperation(operation: JsonObject, place: string): void {
    const { parameters, requestBody } = operation;
    if (isObject(parameters) && Object.keys(parameters).length > 0) {
      refuse(place, '"parameters" must be a list. Begin each with "- name:".');
    }
    if (requestBody && document.swagger)
      refuse(place, 'Swagger 2 has no "requestBody". Use a parameter with "in: body".');
    for (const [index, parameter] of listOf(parameters).entries()) {
      const { name, $ref } = objectOf(parameter);
      pending.push([parameter, 'parameter', `${place}, parameter ${name ?? $ref ?? index + 1}`]);
    }
    pending.push([requestBody, 'body', `${place}, requestBody`]);
  }

  function visitParameter(parameter: JsonObject, place: string): void {
    const places = words(`path query header ${document.swagger ? 'body formData' : 'cookie querystring'}`);
    parameter.in =
      spelledAs(textOf(parameter.in), places) ?? refuse(place, `"in" must be one of ${places.join(', ')}.`);
    parameter.name = String(parameter.name ?? refuse(place, 'it has no "name".')).trim();
    if (parameter.style) parameter.style = spelledAs(textOf(parameter.style), STYLES) ?? parameter.style;
    visitBody(parameter, place);
    pending.push([parameter.schema, 'schema', place]);
  }

  /** For a request body, and for a parameter, which has the same two keys. */
  function visitBody(body: JsonObject, place: string): void {
    const required = asFlag(body.required ?? false);
    if (typeof required !== 'boolean') refuse(place, '"required" must be true or false.');
    if (body.required !== undefined && body.required !== null) body.required = required;
    if ((!body.in && body.schema && !body.content) || objectOf(body.content).schema) {
      refuse(place, 'the schema belongs under "content" and a media type, such as application/json.');
    }
    for (const media of Object.values(objectOf(body.content))) pending.push([media, 'media', place]);
  }

  function visitMedia(media: JsonObject, place: string): void {
    if (media.prefixEncoding ?? media.itemEncoding) refuse(place, 'Errand cannot send multipart with unnamed parts.');
    if (media.properties) refuse(place, '"properties" belongs under "schema".');
    pending.push([media.schema, 'schema', place]);
  }

  function visitSchema(schema: JsonObject, place: string): void {
    if (typeof schema.type === 'string') schema.type = spelledAs(schema.type, TYPES) ?? schema.type;
    const flags = words('nullable x-nullable readOnly uniqueItems additionalProperties explode');
    for (const key of schema.type === 'boolean' ? [...flags, 'default'] : flags) {
      if (schema[key] !== undefined) schema[key] = asFlag(schema[key]);
    }
    const properties = Object.entries(objectOf(schema.properties));
    if (schema.in === undefined && properties.length > 0) requireFlagged(schema, properties);
    const children = [schema.items, schema.additionalProperties, schema.allOf, schema.oneOf, schema.anyOf].flat();
    for (const child of children) pending.push([child, 'schema', place]);
    for (const [name, property] of properties)
      pending.push([property, 'schema', `${place.split(', property')[0]}, property ${name}`]);
  }

  return {
    checkKeys,
    /** Throws a `UsageError` for a vital slip in `node` or in what it holds or refers to. */
    check(node: JsonObject, part: Part, place: string): void {
      // From a list, since schemas can refer on to each other further than the stack is deep.
      for (pending.push([node, part, place]); pending.length > 0; )
        visit(...(pending.pop() as (typeof pending)[number]));
    },
  };
}

/** People also write `required: true` on the property itself, as for a parameter, or one name without its list. */
function requireFlagged(schema: JsonObject, properties: [string, unknown][]): void {
  const listed = typeof schema.required === 'string' ? schema.required.split(/\s*,\s*/) : listOf(schema.required);
  const meant = properties.filter(
    ([name, property]) => !listed.includes(name) && asFlag(objectOf(property).required) === true,
  );
  const isFlag = typeof asFlag(schema.required) === 'boolean';
  if (meant.length > 0 || (typeof schema.required === 'string' && !isFlag)) {
    schema.required = [...(isFlag ? [] : listed), ...meant.map(([name]) => name)];
  }
}

/** Mends the keys that name and select an operation. Slips are reported later, and only for the operations in use. */
export function mendKeys(object: JsonObject, part: Part): JsonObject {
  respell(object, KEYS[part]);
  return object;
}
