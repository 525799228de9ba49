import { join } from 'node:path';
import { readText } from '../../support/read-text.js';

export interface Row {
  data: string;
  measure: string;
  value: string;
}

export async function readLines<Line>(dataFolder: string, name: string): Promise<Line[]> {
  const lines = (await readText(join(dataFolder, name))).split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

export function shareOf(results: boolean[]): string {
  const right = results.filter(Boolean).length;
  return `${((100 * right) / results.length).toFixed(1)}% (${right} of ${results.length})`;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}
