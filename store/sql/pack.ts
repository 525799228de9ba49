// A turn's record and its events say most things twice, and shrink to a third.
import { deflateRawSync, inflateRawSync } from 'node:zlib';

export const pack = (value: unknown): Uint8Array => deflateRawSync(JSON.stringify(value));

export const unpack = (bytes: Uint8Array): unknown => JSON.parse(inflateRawSync(bytes).toString());
