/** A JSON value that is kept until the tab closes. Where storage is blocked or full, the chat works without it. */
export function tabStorage<Value>(name: string) {
  const key = `errand:${name}`;
  return {
    get(): Value | undefined {
      try {
        return JSON.parse(sessionStorage.getItem(key) ?? '');
      } catch {
        return undefined;
      }
    },
    set(value: Value): void {
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}
