import { hash } from 'node:crypto';

/** Random choices that depend only on `seed`. Each actor has its own, so that timing cannot change who draws what. */
export function diceOf(...seed: (string | number)[]) {
  let throws = 0;
  const fraction = () => hash('sha256', `${seed}/${throws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const between = (least: number, most: number) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    oneOf: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)] as Item,
    shuffled: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}

export type Dice = ReturnType<typeof diceOf>;
