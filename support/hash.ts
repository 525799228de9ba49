import { hash } from 'node:crypto';

const sortKeys = (_key: string, value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** 128 bits, in hex, that are equal for equal JSON values whatever the order of their keys. */
export const hashOf = (value: unknown) => hash('sha256', JSON.stringify(value, sortKeys) ?? '').slice(0, 32);
