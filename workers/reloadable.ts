// All that a worker makes of its configuration, behind activities that stay the same when that is replaced. A step ends
// with the configuration that it began with, and the turn's next step has the new one, as after a deploy.
import { TOP_LEVEL } from '../protocol/assistant.js';
import type { Config } from '../protocol/config/index.js';
import type { Activities, StepRef } from '../protocol/steps.js';
import type { Catalog } from '../protocol/tool.js';
import { messageOf } from '../support/errors.js';
import { log } from '../support/log.js';
import { type Assembly, createActivities } from './activities.js';
import { startDelivery } from './deliver/index.js';

type Loaded = Awaited<ReturnType<typeof load>>;

export async function startReloadable(assembly: Assembly) {
  let current = await load(assembly);
  let isClosed = false;
  const catalogs = new Map<string, Catalog>(current.catalogs);
  /** By assistant, the last configuration that had it. */
  const removed = new Map<string, Loaded>();
  const closing = new Set<Promise<unknown>>();

  function retire(loaded: Loaded): void {
    const closed = loaded
      .close()
      .catch((error: unknown) => log.warn({ error: messageOf(error) }, 'Could not close a configuration'))
      .finally(() => closing.delete(closed));
    closing.add(closed);
  }

  /** An assistant that a reload has removed begins no turn, but ends its own: one may have a write to report. */
  const ownerOf = ({ assistant = TOP_LEVEL }: StepRef) => removed.get(assistant) ?? current;
  const activities: Activities = {
    admit: (ref, request) => current.run((steps) => steps.admit(ref, request)),
    propose: (ref, request) => ownerOf(ref).run((steps) => steps.propose(ref, request)),
    execute: (ref, request) => ownerOf(ref).run((steps) => steps.execute(ref, request)),
    commit: (ref, request) => ownerOf(ref).run((steps) => steps.commit(ref, request)),
    refuse: (ref, request) => current.run((steps) => steps.refuse(ref, request)),
    answer: (ref, request) => current.run((steps) => steps.answer(ref, request)),
  };

  return {
    activities,
    catalogs,
    async reload(config: Config): Promise<void> {
      const next = await load({ ...assembly, config });
      if (isClosed) return next.close();
      for (const name of catalogs.keys()) removed.set(name, current);
      catalogs.clear();
      for (const [name, catalog] of next.catalogs) {
        catalogs.set(name, catalog);
        removed.delete(name);
      }
      retire(current);
      current = next;
    },
    async close(): Promise<void> {
      isClosed = true;
      await Promise.all([current.close(), ...closing]);
    },
  };
}

async function load(assembly: Assembly) {
  const { activities, catalogs, close } = await createActivities(assembly);
  const delivery = startDelivery(assembly);
  const underWay = new Set<Promise<unknown>>();
  return {
    catalogs,
    run<Result>(step: (activities: Activities) => Promise<Result>): Promise<Result> {
      const running = step(activities);
      underWay.add(running);
      return running.finally(() => underWay.delete(running));
    },
    /** Closes the tools' sources, such as an MCP server's process, once no step is using them. */
    async close(): Promise<void> {
      await delivery.stop();
      while (underWay.size > 0) await Promise.allSettled(underWay);
      await close();
    },
  };
}
