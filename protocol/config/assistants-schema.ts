import { z } from 'zod';
import { TOP_LEVEL } from '../assistant.js';

/** The keys that hold for the whole deployment, and why. */
const SHARED = {
  gateway: 'all assistants share one gateway',
  retention: 'all assistants share one store',
  assistants: 'assistants do not nest',
};

type Own<Shape> = Exclude<keyof Shape, keyof typeof SHARED>;

const nameSchema = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    'a name is up to 64 letters, digits, "_", "." and "-", the first a letter or digit',
  )
  .refine((name) => name !== TOP_LEVEL, `"${TOP_LEVEL}" is the name of the top-level assistant. Choose another.`);

export function assistantsSchema<Shape extends Record<string, z.ZodType>>(topLevel: Shape) {
  // With its default, a key that is left out would replace the top-level one.
  const own = Object.entries(topLevel).map(([key, schema]) => [
    key,
    z.optional(schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault ? schema.unwrap() : schema),
  ]);
  const shared = Object.entries(SHARED).map(([key, why]) => [
    key,
    z.never(`can be set only at the top level, since ${why}`).optional(),
  ]);
  const assistant = z.strictObject(Object.fromEntries([...own, ...shared])) as z.ZodType<
    { [Key in Own<Shape>]?: z.output<Shape[Key]> },
    { [Key in Own<Shape>]?: z.input<Shape[Key]> }
  >;
  return z
    .record(nameSchema, assistant.nullable())
    .default({})
    .describe("More assistants, by the name that a message's `assistant` gives. Each key replaces the top-level one.");
}
