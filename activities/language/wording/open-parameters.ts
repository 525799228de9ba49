import type { Task } from '../../../protocol/conversation.js';
import type { Catalog, Schema, Tool } from '../../../protocol/tool.js';
import { schemaAt } from '../schema/arguments.js';

export interface OpenParameter {
  name: string;
  tool: Tool;
  schema: Schema;
  /** Whether its latest value broke its schema. */
  invalid: boolean;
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
    for (const name of [...(task.invalid ?? []), ...task.missing]) {
      const invalid = Boolean(task.invalid?.includes(name) && !task.ungrounded?.includes(name));
      const first = open.find((each) => each.name === name && isShared(name, each.tool.name, tool.name));
      if (first) first.invalid ||= invalid;
      else open.push({ name, tool, schema: schemaAt(tool, name) ?? {}, invalid });
    }
  }
  return open;
}
