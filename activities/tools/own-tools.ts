// Built-in tools by which the model speaks to the conversation itself.
import type { Config } from '../../protocol/config/index.js';
import type { Tool } from '../../protocol/tool.js';
import type { Store } from '../../store/store.js';
import { builtinTool } from './builtin.js';

export const REFRESH_TOOL = 'refresh_results';

export function ownTools({ config, store }: { config: Config; store: Store }): Tool[] {
  const drop = builtinTool({
    name: 'drop_task',
    description: 'Calls off open tasks and waiting calls that the user no longer wants.',
    parameters: {
      type: 'object',
      properties: { tool: { type: 'string', description: 'Leave out for all' } },
    },
    control: 'drop',
  });
  const refresh = builtinTool({
    name: REFRESH_TOOL,
    description: 'Call before repeating a lookup, only if the user asks for fresh data.',
    async run(_args, { conversationId }) {
      await store.calls.voidCache(conversationId);
      return 'The next call will fetch fresh data.';
    },
  });
  const handover =
    config.handover &&
    builtinTool({
      name: 'hand_over',
      description: config.handover.when,
      parameters: {
        type: 'object',
        properties: {
          summary: { type: 'string', description: 'For the person: what the user wants, and what was tried' },
        },
      },
      control: 'handover',
    });
  return [drop, ...(config.cache ? [refresh] : []), ...(handover ? [handover] : [])];
}
