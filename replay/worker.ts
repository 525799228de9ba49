// The worker of a batch replay: the real steps, with recordings in place of the world, and nothing that delivers.

import type { Sources } from '../protocol/replay.js';
import { createActivities } from '../workers/activities.js';
import type { RunningWorker, WorkerOptions } from '../workers/index.js';
import { runWorker } from '../workers/run.js';
import { offlineConfig } from './offline.js';
import { recordedModel } from './recorded-model.js';
import { recordedPolicy } from './recorded-policy.js';
import { recordedCatalog, recordedChecks } from './recorded-tools.js';
import type { Session } from './session.js';
import { replaySteps, replayStore } from './steps.js';

interface ReplayOptions extends WorkerOptions {
  session: Session;
  sources: Sources;
}

export function startReplayWorker({
  config,
  store,
  temporal,
  session,
  sources,
}: ReplayOptions): Promise<RunningWorker> {
  return runWorker(temporal, async () => {
    const { activities, close } = await createActivities({
      config,
      store: replayStore(store, session),
      searchable: Promise.resolve(false),
      world: {
        clock: () => session.take.at,
        config: (live) => offlineConfig(live, sources, session),
        catalog: (live) => recordedCatalog(session, live),
        checks: (live) => recordedChecks(session, live),
        policy: (live) => recordedPolicy(session, live),
        model: (services, live) => recordedModel(session, services, live),
        wasAskedFor: (path) => session.take.turn.expect?.missing?.includes(path) ?? false,
        steps: (live) => replaySteps({ session, store, activities: live }),
      },
    });
    return { activities: { ...activities, turnOver: session.turnOver }, close };
  });
}
