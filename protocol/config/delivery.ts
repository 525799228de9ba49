// The keys for what happens outside a turn: pushes, staff and retention.
import { z } from 'zod';
import { duration } from './duration.js';

const SECRET = 'must be a Standard Webhooks secret: `whsec_` and then the output of `openssl rand -base64 32`';
const notZero = duration.refine((ms) => ms > 0, 'must be longer than 0');

const channelSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .refine((url) => !/^https?:\/\/[^/?#]*@/i.test(url), 'must hold no user name or password: pushes are signed')
    .describe('Receives each reply as a POST of `{address, reply}`. Any answer but a 2xx counts as a failure.'),
  secret: z
    .string()
    .trim()
    .transform((secret) => secret.replace(/^whsec_/, ''))
    .pipe(z.base64(SECRET).min(1, SECRET))
    .describe('Signs each push as Standard Webhooks: `whsec_` and a key in base64.'),
  timeout: notZero.prefault('10s').describe('For one attempt. A push whose worker died waits 5 s longer than this.'),
  giveUpAfter: duration
    .prefault('3d')
    .describe("A push that still fails at this age is abandoned, so that the conversation's next one can go."),
});

export type Channel = z.output<typeof channelSchema>;

export const deliveryKeys = {
  channels: z
    .record(z.string(), channelSchema)
    .default({})
    .describe("Where replies are pushed, by the name that a message's `replyTo.channel` gives."),
  attention: z
    .strictObject({ channel: z.string().describe('One of `channels`.') })
    .optional()
    .describe('Pushes `{conversationId, reason}` when a conversation comes to need a person.'),
  retention: notZero
    .optional()
    .describe('A conversation that has been idle for this long, with nothing open, is erased from the store.'),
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
