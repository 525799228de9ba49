import type { Checks } from '../protocol/checks.js';
import type { Config } from '../protocol/config/index.js';
import type { Privacy } from '../protocol/private.js';
import type { Catalog } from '../protocol/tool.js';
import type { Store } from '../store/store.js';

/** What a worker builds once and hands to every factory of a proposer or an activity. */
export interface Services {
  config: Config;
  store: Store;
  catalog: Catalog;
  checks: Checks;
  /** Missing unless some kind of value is private. */
  privacy?: Privacy;
}

/** Whether a text may yet be blocked or changed after the model has written it. */
export const checksOutput = (checks: Checks) => checks.has('output') || checks.has('reply');
