import { DefaultFailureConverter } from '@temporalio/common';

/** Moves a failure's message and stack into a payload, where the codec reaches them. Temporal imports it by this name. */
export const failureConverter = new DefaultFailureConverter({ encodeCommonAttributes: true });
