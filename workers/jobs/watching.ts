import type { Backends } from '../../client/restart/restart.js';
import type { Job } from '../../protocol/job.js';
import type { Catalog } from '../../protocol/tool.js';

export interface Watching extends Backends {
  /** By assistant. */
  catalogs: ReadonlyMap<string, Catalog>;
  /** Aborts when the worker stops. */
  signal: AbortSignal;
}

/** For one job, with the catalog of its assistant. */
export type Looking = Watching & { catalog: Catalog };

/** The job as a look at it has found it, and the milliseconds until the next look. */
export type Looked = [Job, number];
