/** The milliseconds that a `Retry-After` header asks for, in seconds or as a date. `undefined` if it is neither. */
export function retryAfterMsOf(header: string | null | undefined): number | undefined {
  const text = String(header ?? '').trim();
  const ms = /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, Math.ceil(ms));
}
