import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

export const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

export function latch() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** The items up to and including the first that `isLast` accepts, or all of them. */
export async function collect<Item>(items: AsyncIterable<Item>, isLast = (_item: Item) => false) {
  const seen: Item[] = [];
  for await (const item of items) {
    seen.push(item);
    if (isLast(item)) break;
  }
  return seen;
}

/** The events of a response whose data is JSON. Leaving the loop hangs up. */
export async function* eventsIn(response: Response) {
  const input = Readable.fromWeb(response.body);
  let fields: Record<string, string> = {};
  try {
    for await (const line of createInterface({ input })) {
      const [, name, value] = line.match(/^(\w+): (.*)/) ?? [];
      if (name) fields[name] = value;
      if (line !== '') continue;
      if (fields.data) yield { id: fields.id, event: fields.event, data: JSON.parse(fields.data) };
      fields = {};
    }
  } finally {
    input.destroy();
  }
}
