// Reads a signal's payload, whatever it holds. One that threw in the SDK's hands would fail every later workflow task.
import { defaultPayloadConverter, type Payload } from '@temporalio/common';
import { nestsBeyond } from './canonical.js';

/** Far short of the nesting at which `JSON.stringify` runs out of stack. */
const MAX_DEPTH = 200;
/** No signal's schema takes a string, so admission refuses this as malformed. */
const UNREADABLE = 'unreadable';

export function readSignal(payload: Payload): unknown {
  try {
    const value = defaultPayloadConverter.fromPayload(payload);
    return value instanceof Uint8Array || nestsBeyond(MAX_DEPTH, value) ? UNREADABLE : value;
  } catch {
    return UNREADABLE;
  }
}
