import { hashOf } from '../../support/hash.js';

const MAX_LENGTH = 64;

/** The nearest name that a model's wire allows. */
function wireName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  const plain = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .split(/[^\w-]+/)
    .filter(Boolean)
    .join('_');
  if (plain !== '' && plain.length <= MAX_LENGTH) return plain;
  return `${plain.slice(0, MAX_LENGTH - 9) || 'tool'}_${hashOf(name).slice(0, 8)}`;
}

/**
 * Pairs each item with a distinct name fit for the wire. The first to bear a fit name keeps it, whatever else is in
 * the list; the others are mended and then numbered: `list`, `list_2`.
 */
export function withWireNames<Item>(items: Item[], nameOf: (item: Item) => string, reserved: string[] = []) {
  const taken = new Set(reserved);
  const take = (name: string) => !taken.has(name) && Boolean(taken.add(name));
  const keepers = new Set(items.filter((item) => wireName(nameOf(item)) === nameOf(item) && take(nameOf(item))));
  const counts = new Map<string, number>();

  return items.map((item) => {
    const stem = wireName(nameOf(item));
    let name = stem;
    while (!keepers.has(item) && !take(name)) {
      const count = (counts.get(stem) ?? 1) + 1;
      counts.set(stem, count);
      name = `${stem.slice(0, MAX_LENGTH - `_${count}`.length)}_${count}`;
    }
    return [name, item] as const;
  });
}
