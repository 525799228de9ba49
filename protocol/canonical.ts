const sortKeys = (_key: string, value: unknown) =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** JSON text that is equal for equal values, whatever the order of their keys. */
export const canonical = (value: unknown): string => JSON.stringify(value, sortKeys) ?? '';

/** Asked first of a value from outside, since walking a very deep one overflows the stack. */
export function nestsBeyond(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsBeyond(depth - 1, inner));
}
