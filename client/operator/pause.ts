// Pauses are kept in the store, so they hold on every worker and outlast restarts.
import type { Store } from '../../store/store.js';

export const pauseTool = ({ pauses }: Store, tool: string) => pauses.set(tool, true);

export const resumeTool = ({ pauses }: Store, tool: string) => pauses.set(tool, false);

export const hasBeenCalled = async ({ calls }: Store, filter: { tool: string; assistant?: string }) =>
  (await calls.list({ ...filter, limit: 1 })).length > 0;
