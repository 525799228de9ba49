/** Raise it when a change to the workflow, or to its input, stops the last release's runs from replaying. */
export const HISTORY_VERSION = 2;

/** What a run passes to `patched`. Runs of version 1 have no such mark. */
export const patchIdOf = (version: number) => `errand-history-${version}`;
