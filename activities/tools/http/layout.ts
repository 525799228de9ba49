// Lays a route's inputs out as the flat parameters of a tool, and sorts arguments back into their places.
import type { Args } from '../../../protocol/reply.js';
import type { Schema } from '../../../protocol/tool.js';
import { isObject, own } from '../../../support/json.js';
import { withExactNumbers } from '../../language/schema/complete.js';
import {
  allowsNull,
  branchesOf,
  closed,
  isObjectSchema,
  objectSchemaOf,
  otherPropertiesOf,
} from '../../language/schema/shape.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { Failure } from '../failure.js';
import { type Body, type Field, type Inputs, placeholdersIn } from './route.js';

/** HTTP itself, the credentials or Errand set these. Neither a model nor a user may. */
const RESERVED_HEADER =
  /^(accept|authorization|connection|content-(length|type)|cookie|expect|host|idempotency-key|keep-alive|transfer-encoding|upgrade)$/i;

export interface Layout {
  schema: Schema;
  body?: Body;
  /** Whether the body is an object, which can be sent empty. */
  isObjectBody: boolean;
  /** `payload` is `undefined` if no argument belongs in the body. */
  sort(args: Args): { fields: [Field, unknown][]; payload: unknown };
}

export function layoutOf(url: string, inputs: Inputs, credentials: CredentialSource): Layout {
  const { body } = inputs;
  const fields = askedFields(url, inputs.fields, credentials);
  // A body with named properties is spread among the parameters. Any other is one parameter, `body`.
  const object = body && objectBodyOf(body.schema);
  const isSpread = object?.properties !== undefined;
  // Nobody could answer a question about an object of which nothing is known, so that may stay empty. A model that
  // gives its keys beside the other parameters, as it does for any other object, is understood too.
  const whole: Schema = {
    properties: { body: neverNull(body?.schema ?? {}) },
    required: object ? [] : ['body'],
    additionalProperties: object && otherPropertiesOf(object),
  };
  const bodyForms = body ? (isSpread ? branchesOf(body.schema) : [whole]) : [];
  const bodyNames = new Set(bodyForms.flatMap(({ properties = {} }) => Object.keys(properties)));

  const names = [...fields.map(({ name }) => name), ...bodyNames];
  const shared = new Set(names.filter((name, index) => names.indexOf(name) !== index));
  function parameterOf(name: string, place: string): string {
    if (!shared.has(name)) return name;
    let parameter = `${name}_${place}`;
    while (names.includes(parameter)) parameter += '_';
    return parameter;
  }
  const byParameter = new Map(fields.map((field) => [parameterOf(field.name, field.place), field]));
  const inBody = new Map([...bodyNames].map((name) => [parameterOf(name, 'body'), name]));

  const fieldSchemas = [...byParameter].map(([parameter, field]) => [parameter, fieldSchemaOf(field)]);
  const requiredFields = [...byParameter].filter(([, { required }]) => required).map(([parameter]) => parameter);
  const withFields = (form: Schema): Schema => ({
    type: 'object',
    properties: Object.fromEntries([
      ...fieldSchemas,
      ...Object.entries(form.properties ?? {}).map(([name, schema]) => [parameterOf(name, 'body'), schema]),
    ]),
    required: [...requiredFields, ...(form.required ?? []).map((name) => parameterOf(name, 'body'))],
    additionalProperties: otherPropertiesOf(form) ?? false,
    withheld: form.withheld,
    discriminator: form.discriminator,
  });
  const forms = [...(!body || body.optional ? [{ properties: {} }] : []), ...bodyForms].map(withFields);
  const schema = (forms.length === 1 ? forms[0] : objectSchemaOf({ anyOf: forms })) ?? {};
  /** A free-form body takes any name but one that stands for a parameter, which may be bound. */
  const isExtra = (name: string) => otherPropertiesOf(schema) && !byParameter.has(name) && !names.includes(name);

  return {
    schema,
    body,
    isObjectBody: object !== undefined,
    sort(given) {
      const args = withExactNumbers(schema, given) as Args;
      const values = [...byParameter].map(([parameter, field]): [Field, unknown] => [field, own(args, parameter)]);
      for (const [field, value] of values) refuseImpostors(field, value, inputs.fields);
      const entries = Object.entries(args)
        .filter(([parameter]) => inBody.has(parameter) || isExtra(parameter))
        .map(([parameter, value]) => [inBody.get(parameter) ?? parameter, value] as const);
      const named = entries.length > 0 ? Object.fromEntries(entries) : undefined;
      const { body: inner, ...beside } = named ?? {};
      const unwrapped = isObject(inner) ? { ...beside, ...inner } : (inner ?? named);
      return {
        fields: values.filter(([, value]) => value !== undefined && value !== null),
        payload: isSpread ? named : unwrapped,
      };
    },
  };
}

/** A body as a whole is sent or left out. Only what is inside it can be `null`. */
const neverNull = (schema: Schema): Schema => (allowsNull(schema) ? { ...schema, nullable: false } : schema);

/** A JSON body that is not described at all counts as a free-form object. */
function objectBodyOf(schema: Schema): Schema | undefined {
  if (!schema.type && !schema.anyOf && !schema.enum) return schema;
  return branchesOf(schema).every(isObjectSchema) ? objectSchemaOf(schema) : undefined;
}

/** Whether the keys of an object in this field become parameters of their own. */
const isExploded = ({ style, explode }: Field) => (style === 'form' || style === 'cookie') && explode;

function fieldSchemaOf(field: Field): Schema {
  const { schema, place } = field;
  const object = isExploded(field) && branchesOf(schema).every(isObjectSchema) && objectSchemaOf(schema);
  return { ...(object ? closed(object) : schema), place };
}

/** The keys of an exploded object must not pass for other parameters. */
function refuseImpostors(field: Field, value: unknown, declared: Field[]): void {
  if (!isExploded(field) || !isObject(value)) return;
  const isTaken = (other: Field) => other !== field && other.place === field.place && Object.hasOwn(value, other.name);
  const taken = declared.find(isTaken);
  if (taken) throw new Failure('invalid', `${field.name} cannot hold "${taken.name}", which is another parameter.`);
}

/** The URL decides which path parameters there are, whatever was declared. */
function askedFields(url: string, declared: Field[], credentials: CredentialSource): Field[] {
  const inPath = placeholdersIn(url).map((name): Field => {
    const field = declared.find((each) => each.place === 'path' && each.name === name);
    return {
      name,
      place: 'path',
      style: 'simple',
      explode: false,
      schema: { type: 'string' },
      ...field,
      required: true,
    };
  });
  const isAsked = ({ place, name }: Field) =>
    place !== 'path' && !credentials.supplies(place, name) && !(place === 'header' && RESERVED_HEADER.test(name));
  return [...inPath, ...declared.filter(isAsked)];
}
