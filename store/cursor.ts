// A place in a list that is ordered by a time and then an id.
import { type Expression, sql } from 'kysely';
import { z } from 'zod';
import { UsageError } from '../support/errors.js';

const placeSchema = z.tuple([z.number(), z.string()]);

export const cursorAt = (at: number, id: string) => Buffer.from(JSON.stringify([at, id])).toString('base64url');

/** The condition for the rows past `cursor`. */
export function past(cursor: string, columns: Expression<unknown>, order: 'asc' | 'desc') {
  try {
    const [at, id] = placeSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return sql<boolean>`(${columns}) ${sql.raw(order === 'asc' ? '>' : '<')} (${at}, ${id})`;
  } catch (cause) {
    throw new UsageError('`after` must be the `next` of an earlier page.', { cause });
  }
}
