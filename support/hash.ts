import { hash } from 'node:crypto';
import { canonical } from '../protocol/canonical.js';

/** 128 bits, in hex, that are equal for equal JSON values whatever the order of their keys. */
export const hashOf = (value: unknown) => hash('sha256', canonical(value)).slice(0, 32);
