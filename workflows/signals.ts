// Hears signals as raw payloads, so that one which cannot be read is refused like any other malformed one.
import { type RawValue, rawValueTypeInfo } from '@temporalio/common';
import { defineSignal, setHandler } from '@temporalio/workflow';
import { SIGNAL_NAMES, type SignalName } from '../protocol/names.js';
import { readSignal } from '../protocol/read-signal.js';

export function onSignal(receive: (name: SignalName, payload: unknown) => void): void {
  for (const name of SIGNAL_NAMES) {
    const signal = defineSignal<[RawValue?]>(name, { typeInfo: { inputTypes: [rawValueTypeInfo] } });
    setHandler(signal, (raw) => receive(name, raw && readSignal(raw.payload)));
  }
}
