// The parameters that `to` names: they take a mark, and get its value as the request leaves.
import { kindOfMark, type MarkFaults, marksOf } from '../../protocol/private.js';
import type { Args } from '../../protocol/reply.js';
import type { Catalog, Schema, Tool } from '../../protocol/tool.js';
import { UsageError } from '../../support/errors.js';
import { objectOf, own } from '../../support/json.js';
import { noSuch } from '../../support/nearest.js';
import type { PrivateKinds } from '../../support/personal/marker.js';
import { abridge } from '../language/schema/abridge.js';
import { locate, schemaOf, withChild } from '../language/schema/arguments.js';
import { check } from '../language/schema/check.js';
import { isIndex, leavesOf } from '../language/schema/leaves.js';
import { itemsOf, objectSchemaOf, otherPropertiesOf } from '../language/schema/shape.js';

/** The kinds that each of a tool's parameters takes, by its dotted path without the places in lists. */
export type Places = Map<string, string[]>;

/** By tool. A mistake stops the start. */
export function placesIn(kinds: PrivateKinds, { tools }: Catalog): Map<string, Places> {
  const names = tools.map(({ name }) => name);
  const byTool = new Map<string, Places>();
  for (const [kind, { to }] of Object.entries(kinds)) {
    for (const target of to) {
      const [name = '', ...keys] = target.split('.');
      const path = keys.join('.');
      const tool = tools.find((each) => each.name === name);
      const fault = tool ? faultIn(tool, path) : `there is no such tool. ${noSuch(name, names)}`;
      if (fault) throw new UsageError(`private.${kind}.to names "${target}", but ${fault}`);
      const places: Places = byTool.get(name) ?? new Map();
      byTool.set(name, places.set(path, [...(places.get(path) ?? []), kind]));
    }
  }
  return byTool;
}

function faultIn(tool: Tool, path: string): string | undefined {
  if (tool.kind !== 'remote')
    return `another program runs ${tool.name}, so the value would be stored on its way there.`;
  if (Object.hasOwn(tool.settings.bind, path)) return undefined;
  let found: Schema | undefined;
  changeAt(schemaOf(tool), path, (schema) => (found = schema));
  if (!found)
    return `${tool.name} has no such parameter. It has: ${Object.keys(tool.parameters.properties ?? {}).join(', ') || 'none'}.`;
  return objectSchemaOf(found) && 'that is an object. Name one of its fields.';
}

/** Copies only what lies along the path, since the same schema may stand elsewhere too. A list stands for its items. */
function changeAt(schema: Schema, path: string, change: (found: Schema) => Schema, above: Schema[] = []): Schema {
  if (above.includes(schema)) return schema;
  const within = (inner: Schema) => changeAt(inner, path, change, [...above, schema]);
  if (schema.items) return { ...schema, items: within(schema.items) };
  if (schema.anyOf && (path || itemsOf(schema))) return { ...schema, anyOf: schema.anyOf.map(within) };
  if (!path) return schema.type === 'null' ? schema : change(schema);
  const object = objectSchemaOf(schema);
  // A name may hold dots.
  const listed = Object.keys(schema.properties ?? {}).find((name) => `${path}.`.startsWith(`${name}.`));
  const key = listed ?? path.replace(/\..*/, '');
  const child = own(schema.properties, key) ?? (object && otherPropertiesOf(object));
  if (!child) return schema;
  const properties = { ...schema.properties, [key]: changeAt(child, path.slice(key.length + 1), change) };
  const additionalProperties = schema.additionalProperties ?? (schema.properties ? undefined : true);
  return { ...schema, properties, additionalProperties };
}

/** Arguments are checked against the whole schema, which takes marks. A model is shown one that a mark fits. */
export function schemasTakingMarks(tool: Tool, places: Places): Pick<Tool, 'parameters' | 'wholeParameters'> {
  const unbound = [...places].filter(([path]) => !Object.hasOwn(tool.settings.bind, path));
  const changed = (change: (found: Schema, kinds: string[]) => Schema) =>
    unbound.reduce((root, [path, kinds]) => changeAt(root, path, (found) => change(found, kinds)), schemaOf(tool));
  const forModel = ({ description = '', markup, nullable, place }: Schema, kinds: string[]): Schema => {
    const hint = `Takes a mark: ${kinds.map((kind) => `[${kind}#n]`).join(' or ')}.`;
    return { type: 'string', description: `${description}\n${hint}`.trim(), markup, nullable, place };
  };
  return { parameters: abridge(changed(forModel)), wholeParameters: changed((found, marks) => ({ ...found, marks })) };
}

interface Restored extends MarkFaults {
  args: Args;
  /** The values that were put back. */
  sent: string[];
}

interface Restoring {
  tool: Tool;
  places?: Places;
  /** Every kind that is private. */
  kinds: string[];
  values: Map<string, string>;
}

/** Puts values back under `to`. A mark within a longer text of another parameter stays as it is. */
export function restore(given: Args, { tool, places, kinds, values }: Restoring): Restored {
  const restored: Restored = { args: given, invalid: [], misplaced: [], erased: [], sent: [] };
  for (const { keys, value } of leavesOf(given)) {
    const text = String(value);
    const taken = places?.get(keys.filter((key) => !isIndex(key)).join('.')) ?? [];
    const marks: string[] = text.match(marksOf(kinds)) ?? [];
    const due = marks.filter((mark) => taken.includes(kindOfMark(mark)));
    if (due.length === 0) {
      if (marks.includes(text.trim())) restored.misplaced.push(keys);
    } else if (due.some((mark) => !values.has(mark))) {
      restored.erased.push(keys);
    } else {
      const filled = text.replace(marksOf(taken), (mark) => values.get(mark) ?? mark);
      // A bound parameter is not in this schema, and is checked as it is sent.
      const checked = check(locate(schemaOf(tool), keys.join('.'))?.schema ?? {}, filled, 'UTC').value;
      if (checked === undefined) restored.invalid.push(keys);
      restored.args = objectOf(withChild(restored.args, keys, checked ?? filled));
      restored.sent.push(...due.flatMap((mark) => values.get(mark) ?? []));
    }
  }
  return restored;
}
