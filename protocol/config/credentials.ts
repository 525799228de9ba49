import { z } from 'zod';

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that begins with http:// or https://' })
  .refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'must hold no user name or password: put them under auth.basic');

const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a header name');
const headerValue = z
  .string()
  .trim()
  .regex(/^[\t\x20-\x7e\xa0-\xff]*$/, 'must be one line of Latin-1 text');

export const headersSchema = z.record(headerName, headerValue);

/** Gives the user's own token, or nothing if they have none. `refresh` says that the API refused the last one. */
export type UserTokenFunction = (
  userId: string,
  options: { refresh: boolean; signal: AbortSignal },
) => string | undefined | Promise<string | undefined>;

/** A secret that was read from a file, or pasted, often ends in a line break. Spaces may be part of a password. */
const secret = z.string().overwrite((text) => text.replace(/^[\r\n]+|(?<![\r\n])[\r\n]+$/g, ''));

const basic = z.strictObject({ username: secret, password: secret.default('') }).describe('HTTP basic authentication.');

const apiKey = z
  .strictObject({
    name: z.string().min(1),
    in: z.enum(['header', 'query', 'cookie']).default('header'),
    value: headerValue.min(1),
  })
  .describe('A key sent with every request. A parameter of that name is not asked of the user.');

const oauth = z
  .strictObject({
    tokenUrl: httpUrl,
    clientId: secret,
    clientSecret: secret,
    scope: z.string().optional().describe('Scopes, separated by spaces.'),
    audience: z.string().optional(),
    resource: z
      .union([z.string().min(1), z.literal(false)])
      .optional()
      .describe("What the token is for (RFC 8707). For an MCP server it is the server's URL, unless this is false."),
    clientAuth: z.enum(['basic', 'body']).default('basic').describe('Where the token request carries the secret.'),
  })
  .describe('OAuth 2 client credentials. The token is kept until it expires or the API answers 401.');

const userToken = z
  .union([
    z.strictObject({ url: httpUrl, headers: headersSchema.default({}) }),
    z.custom<UserTokenFunction>((value) => typeof value === 'function', 'must be { url } or a function'),
  ])
  .describe("The user's own bearer token, from POST {userId} to `url` or from a function. Never stored.");

export const authSchema = z
  .strictObject({ basic, apiKey, oauth, userToken })
  .partial()
  .refine(
    (auth) => [auth.basic, auth.oauth, auth.userToken].filter(Boolean).length <= 1,
    'can hold only one of basic, oauth and userToken, since each sets the Authorization header',
  );

export type Auth = z.output<typeof authSchema>;
