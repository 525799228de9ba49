// Pauses are kept in the store, so they hold on every worker and outlast restarts.
import type { Store } from '../../store/store.js';

export const pauseTool = ({ pauses }: Store, tool: string) => pauses.set(tool, true);

/** False if it was not paused. */
export async function resumeTool({ pauses }: Store, tool: string): Promise<boolean> {
  const wasPaused = (await pauses.all()).includes(tool);
  if (wasPaused) await pauses.set(tool, false);
  return wasPaused;
}

export const hasBeenCalled = async ({ calls }: Store, tool: string) =>
  (await calls.list({ tool, limit: 1 })).length > 0;
