import type { Task } from '../../protocol/conversation.js';
import { schemaAt } from '../tools/arguments.js';
import type { Catalog, Schema, Tool } from '../tools/tool.js';

export interface OpenParameter {
  name: string;
  tool: Tool;
  schema: Schema;
  /** Whether its latest value was refused. */
  invalid: boolean;
}

/** What the open tasks still need. A name that several share is one parameter, that of the first. */
export function openParametersOf(tasks: Task[], catalog: Catalog): OpenParameter[] {
  const open = new Map<string, OpenParameter>();
  for (const task of tasks) {
    const tool = catalog.find(task.tool);
    if (!tool) continue;
    for (const name of [...(task.invalid ?? []), ...task.missing]) {
      const invalid = tasks.some((other) => other.invalid?.includes(name));
      if (!open.has(name)) open.set(name, { name, tool, schema: schemaAt(tool, name) ?? {}, invalid });
    }
  }
  return [...open.values()];
}
