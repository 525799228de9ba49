// Much of what operators read was written by users, so none of it reaches the terminal as it is.
import { printable } from './printable.js';
import { clip } from './text.js';

const CELL_WIDTH = 80;

export type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

export const oneLine = (text: string) => printable(text).replace(/[\n\t\u2028\u2029]/g, ' ');

export const timeOf = (at: number) => new Date(at).toISOString().replace(/\.\d+Z$/, 'Z');

/** For a cell that may be long, and that nobody will paste into a command. */
export const shortened = (text: string) => clip(text, CELL_WIDTH);

export function tableOf<Row>(rows: Row[], columns: Columns<Row>): string {
  const cells = rows.map((row) => Object.values(columns).map((cell) => oneLine(String(cell(row) ?? '-'))));
  const lines = [Object.keys(columns), ...cells];
  const widths = Object.keys(columns).map((_, n) =>
    lines.reduce((most, line) => Math.max(most, line[n]?.length ?? 0), 0),
  );
  const aligned = (line: string[]) => line.map((cell, n) => cell.padEnd(widths[n] ?? 0)).join('  ');
  return lines.map((line) => aligned(line).trimEnd()).join('\n');
}

/** Later lines are indented, so that none can pass for another speaker's. */
export const labelled = (label: string, text: string) =>
  `${oneLine(label)}: ${printable(text).replaceAll('\n', '\n    ')}`;

/** Control characters that JSON allows as they are get escaped too. */
export const jsonOf = (value: unknown, indent?: number) =>
  JSON.stringify(value, null, indent).replace(/[^ -~\n]/g, (unit) => (printable(unit) === unit ? unit : escaped(unit)));

export const printJson = (value: unknown) => console.log(jsonOf(value, 2));

const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
