import { statsOf } from '../../client/operator/stats.js';
import { TOP_LEVEL } from '../../protocol/assistant.js';
import { ENDINGS, type Stats } from '../../protocol/staff.js';
import { type Columns, printJson, tableOf } from '../../support/print.js';
import type { Context } from '../context.js';
import { startOf } from './lists.js';

type Tool = Stats['tools'][number];

export async function stats(context: Context, options: { since: string; assistant?: string; json?: true }) {
  const since = (await startOf(options.since)) ?? 0;
  const found = await statsOf(await context.existingStore(), { since, assistant: options.assistant });
  if (options.json) return printJson(found);

  const columns: Columns<Tool> = {
    ...(found.tools.some(({ assistant }) => assistant) && { ASSISTANT: (row: Tool) => row.assistant ?? TOP_LEVEL }),
    TOOL: ({ tool }) => tool,
    STARTED: ({ started }) => started,
    ...Object.fromEntries(ENDINGS.map((ending) => [ending.toUpperCase(), (row: Tool) => row[ending]])),
    MISSING: ({ missing }) =>
      Object.entries(missing)
        .map(([parameter, count]) => `${parameter} ${count}`)
        .join(', ') || undefined,
  };
  if (found.tools.length > 0) console.log(`${tableOf(found.tools, columns)}\n`);
  console.log(`In the last ${options.since}
  Conversations  ${found.conversations}
  Handovers      ${found.handovers}
  Replies        ${timed(found.replies)}
  Approvals      ${timed(found.approvals)}
  Model cost     $${found.costUsd.toFixed(4)}`);
}

const timed = ({ count, meanMs }: Stats['replies']) =>
  meanMs === undefined ? count : `${count}, after ${(meanMs / 1000).toFixed(1)} s on average`;
