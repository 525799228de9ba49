import { z } from 'zod';

export const handoverKeys = {
  handover: z
    .strictObject({
      when: z
        .string()
        .default('Hands the conversation to a person. Call it when the user asks for one.')
        .describe('The description of the tool, which tells the model when to use it.'),
    })
    .optional()
    .describe('Gives the model a tool that hands the conversation to a person.'),
};
