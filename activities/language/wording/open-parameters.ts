import type { Hint, Task } from '../../../protocol/conversation.js';
import type { Choice } from '../../../protocol/policy.js';
import type { Catalog, Schema, Tool } from '../../../protocol/tool.js';
import { own } from '../../../support/json.js';
import { schemaAt } from '../schema/arguments.js';
import { clockIn, kindOf } from '../values/index.js';

export interface OpenParameter {
  name: string;
  tool: Tool;
  task: Task;
  schema: Schema;
  /** Whether its latest value was refused. */
  invalid: boolean;
  /** Its valid values by the override `choices`. */
  choices?: Choice[];
  /** Its `choices` wait for other values, so it is not asked for yet. */
  isLater: boolean;
  hint?: Hint;
}

/** Whether one answer serves a parameter of this name in both tools. A bare `id` is that of each tool's own subject. */
export const isShared = (name: string, tool: string, otherTool: string) =>
  tool === otherTool || name.toLowerCase() !== 'id';

/** What the open tasks still need. A name that several share is one parameter, that of the first. */
export function openParametersOf(tasks: Task[], catalog: Catalog): OpenParameter[] {
  const open: OpenParameter[] = [];
  for (const task of tasks) {
    const tool = catalog.find(task.tool);
    if (!tool) continue;
    const { missing, offer, hints } = task;
    const hasChoices = (name: string) => own(tool.override.choices, name) !== undefined;
    for (const name of [...(task.invalid ?? []), ...missing]) {
      const invalid = Boolean(task.invalid?.includes(name) && !task.ungrounded?.includes(name));
      const first = open.find((each) => each.name === name && isShared(name, each.tool.name, tool.name));
      if (first) {
        first.invalid ||= invalid;
        first.hint ??= own(hints, name);
        continue;
      }
      const choices = offer?.parameter === name ? offer.choices : undefined;
      const isLater = hasChoices(name) && (offer ? offer.parameter !== name : !missing.every(hasChoices));
      const schema = schemaWith(schemaAt(tool, name) ?? {}, choices);
      open.push({ name, tool, task, schema, invalid, choices, isLater, hint: own(hints, name) });
    }
  }
  return open;
}

/** Free text can be read once it has choices. A typed value stays what it is, so that "tomorrow" still gives a date. */
function schemaWith(schema: Schema, choices: Choice[] = []): Schema {
  if (choices.length === 0 || kindOf(schema) !== 'text') return schema;
  const areTimes = choices.every((choice) => clockIn(choice) === choice);
  return areTimes ? { ...schema, pattern: '\\d\\d:\\d\\d' } : { ...schema, enum: choices };
}
