import type { Job } from '../../protocol/job.js';
import type { Catalog } from '../../protocol/tool.js';
import type { Backends } from '../restart/restart.js';

export interface Watching extends Backends {
  /** By assistant. */
  catalogs: ReadonlyMap<string, Catalog>;
  /** Aborts when the worker stops. */
  signal: AbortSignal;
}

/** The job as a look at it has found it, and the milliseconds until the next look. */
export type Looked = [Job, number];
