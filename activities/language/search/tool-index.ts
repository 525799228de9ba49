import type { Schema, Tool } from '../../../protocol/tool.js';
import { memoized } from '../../../support/lazy.js';
import { createIndex, type Index } from './lexical.js';

/** In a larger catalog, resolving every tool's parameters would cost more than their words are worth. */
const MAX_TOOLS_WITH_PARAMETERS = 1000;
const MAX_FIELD_LENGTH = 1000;

function wordsOf({ properties = {} }: Schema): string {
  const parameters = Object.entries(properties);
  const names = parameters.flatMap(([name, schema]) => [name, ...(schema.enum ?? schema.items?.enum ?? [])]);
  return [...names, ...parameters.map(([, { description }]) => description)].join(' ');
}

/** The index of a catalog's tools, built when it is first searched and shared by the shortlist and the rules. */
export const toolIndexOf = memoized(
  (tools: readonly Tool[]): Index<Tool> =>
    createIndex(tools, (tool) => ({
      title: tool.name,
      text: [tool.description.slice(0, MAX_FIELD_LENGTH), ...(tool.override.examples ?? [])].join(' '),
      details: tools.length > MAX_TOOLS_WITH_PARAMETERS ? '' : wordsOf(tool.parameters).slice(0, MAX_FIELD_LENGTH),
    })),
);

/** What tools are looked for. */
export interface Sought {
  query: string;
  /** The reply before it, which says what a "yes, please" is for. */
  after?: string;
  signal?: AbortSignal;
}
