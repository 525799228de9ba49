import { z } from 'zod';
import { duration } from './duration.js';

const path = z.string().min(1);
const count = z.number().int().positive();

const instructionSchema = z
  .strictObject({
    text: z.string().optional(),
    file: path.optional().describe('A text file, read at start-up.'),
    url: z
      .url({ protocol: /^https?$/ })
      .optional()
      .describe('Fetched at start-up, and again in the background.'),
    headers: z.record(z.string(), z.string()).optional().describe('Sent to `url`.'),
    refresh: duration.prefault('5m').describe('The age at which the text of `url` is fetched again.'),
    tools: z.array(z.string()).min(1).optional().describe('Applies only when one of these tools is on offer.'),
  })
  .refine(
    ({ text, file, url }) => [text, file, url].filter((source) => source !== undefined).length === 1,
    'must have exactly one of text, file, url',
  );

const instruction = z
  .union([z.string(), instructionSchema])
  .transform((item) => (typeof item === 'string' ? instructionSchema.parse({ text: item }) : item));

const memorySchema = z.strictObject({
  notes: count.default(5).describe('Notes about the user that the model is shown in one turn.'),
  tokens: count.default(512).describe('Tokens that those notes may take together.'),
});

const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z
    .union([item, z.array(item)])
    .transform((items) => [items].flat() as z.output<Item>[])
    .default([]);

export const promptKeys = {
  instructions: oneOrMore(instruction).describe('What the model is told first: text, files and URLs, joined in order.'),
  memory: z
    .union([z.boolean(), memorySchema])
    .transform((memory) => (memory === true ? memorySchema.parse({}) : memory))
    .default(false)
    .describe('Keeps notes about each `userId` across conversations.'),
  skills: oneOrMore(path).describe('Folders that hold a SKILL.md, or folders of such folders.'),
};

export type Instruction = z.output<typeof instructionSchema>;
export type MemorySettings = z.output<typeof memorySchema>;
