// The one schema of `errand.yaml`, `.json` and `.ts`. Each file beside this holds the keys of one subject.

import { z } from 'zod';
import { assistantsSchema } from './assistants-schema.js';
import { checksKeys } from './checks.js';
import { deliveryKeys } from './delivery.js';
import { dialogueKeys } from './dialogue.js';
import { gatewayKeys } from './gateway.js';
import { limitsSchema } from './limits.js';
import { modelKeys } from './model.js';
import { policyKeys } from './policy.js';
import { privateKeys } from './private.js';
import { promptKeys } from './prompt.js';
import { searchKeys } from './search.js';
import { toolsKeys } from './tools.js';

const topLevel = {
  ...promptKeys,
  ...modelKeys,
  ...toolsKeys,
  ...policyKeys,
  ...dialogueKeys,
  ...searchKeys,
  ...checksKeys,
  ...privateKeys,
  ...deliveryKeys,
  ...gatewayKeys,
  limits: limitsSchema.prefault({}),
};

export const configSchema = z.strictObject({ ...topLevel, assistants: assistantsSchema(topLevel) });

/** A configuration as written. */
export type ConfigInput = z.input<typeof configSchema>;

/** A configuration as parsed. Its paths are relative to `dir`. */
export type Config = z.output<typeof configSchema> & {
  dir: string;
  /** Whose configuration this is. `configOf` gives another assistant's. */
  assistant: string;
  /** Another after each save under `errand dev`, so that no read from before an edit is reused. */
  revision?: number;
  /** Where a key was written, as `file:line:column` in YAML and JSON, for faults that show only after parsing. */
  placeOf(path: readonly PropertyKey[]): string;
};
