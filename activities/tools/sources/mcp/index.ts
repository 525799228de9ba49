// The tools of an MCP server, over stdio or streamable HTTP.
import {
  type CallToolResult,
  type ContentBlock,
  InsufficientScopeError,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import type { SourceOf } from '../../../../protocol/config/tools.js';
import { messageOf, UsageError } from '../../../../support/errors.js';
import { hasTooManyValues, objectOf, parseJson, toJson } from '../../../../support/json.js';
import { lazy } from '../../../../support/lazy.js';
import { withExactNumbers } from '../../../language/schema/complete.js';
import { parametersFrom } from '../../../language/schema/parameters.js';
import type { CredentialSource } from '../../credentials/credentials.js';
import { secretsNamed } from '../../credentials/scrub.js';
import { Failure, httpFailure, tooLarge } from '../../failure.js';
import { labelOf } from '../../http/download.js';
import { describeBinary } from '../../http/response.js';
import type { Operation, Source } from '../../operation.js';
import { withUploads } from '../../uploads.js';
import { type Connection, connectionTo } from './connection.js';
import { packArguments, TOO_MANY_VALUES, unpackResult } from './digits.js';
import { listTools, type McpTool } from './list.js';
import type { Session } from './session.js';

const NOT_RUN: number[] = [
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.UnsupportedProtocolVersion,
];
/** The server holds the call back until its client has asked the user or a model something, which Errand does not do. */
const NEEDS_INPUT: unknown[] = [
  ProtocolErrorCode.MissingRequiredClientCapability,
  ProtocolErrorCode.UrlElicitationRequired,
  SdkErrorCode.CapabilityNotSupported,
];

export async function loadMcp(config: SourceOf<'mcp'>, dir: string, credentials: CredentialSource): Promise<Source> {
  const { mcp, trustHints, listAs } = config;
  const label = 'url' in mcp ? labelOf(new URL(mcp.url)) : mcp.command;
  const isPerUser = config.auth?.userToken !== undefined;
  if (listAs !== undefined && !isPerUser)
    throw new UsageError(`The MCP server ${label} has listAs, but no auth.userToken.`);
  if ('command' in mcp && (config.auth || config.headers)) {
    throw new UsageError(
      `The MCP server ${label} runs over stdio, which has no headers. Put its credentials under env.`,
    );
  }
  credentials.alsoHide(secretsNamed('url' in mcp ? new URL(mcp.url).searchParams : Object.entries(mcp.env)));

  const connection = connectionTo(config, dir, credentials.scrub);
  let lister = credentials.fixed;
  try {
    if (!isPerUser || listAs !== undefined) lister = await credentials.get({ userId: listAs });
    const tools = await listTools((await connection.get(lister, listAs)).client);
    const operations = tools.map(
      (tool): Operation => ({
        name: tool.name,
        description: tool.description ?? tool.title ?? tool.name,
        readOnly: trustHints && tool.annotations?.readOnlyHint === true,
        target: `mcp ${label} ${tool.name}`,
        ...callerOf(connection, tool),
      }),
    );
    return { operations, close: connection.close };
  } catch (cause) {
    await connection.close();
    const why = credentials.scrub(lister.token?.scrub(messageOf(cause)) ?? messageOf(cause));
    const advice = isPerUser && listAs === undefined ? '\nIf it wants a token for that, name a user under listAs.' : '';
    throw new UsageError(`Cannot list the tools of the MCP server ${label}: ${why}${advice}`);
  }
}

function callerOf(connection: Connection, { name, inputSchema }: McpTool): Pick<Operation, 'parameters' | 'prepare'> {
  // With no output schema: a result that does not fit one still tells that the call was carried out.
  const toolDefinition = { name, inputSchema: { ...inputSchema, type: 'object' as const } };
  const parameters = lazy(() => parametersFrom(inputSchema));
  return {
    parameters,
    async prepare({ args, context, credentials }) {
      // Through JSON, in which an attachment is its base64.
      const sent = objectOf(JSON.parse(JSON.stringify(await withUploads(parameters(), args, context))));
      const params = { name, ...packArguments(sent, withExactNumbers(parameters(), sent)) };
      const session = await connection.get(credentials, context.userId);
      return async (current, signal) => {
        session.credentials = current;
        const result = await session.callTool(params, { signal, toolDefinition }).catch(async (error: unknown) => {
          throw signal.aborted ? signal.reason : await failureOf(error, session);
        });
        if (result.isError) throw new Failure('invalid', bodyOf(result) || 'The tool reported an error.');
        return { ok: true, body: bodyOf(result) };
      };
    },
  };
}

async function failureOf(error: unknown, session: Session): Promise<unknown> {
  if (session.overflowed || (error instanceof ProtocolError && error.code === TOO_MANY_VALUES)) return tooLarge();
  if (error instanceof ProtocolError && NOT_RUN.includes(error.code)) return new Failure('invalid', error.message);
  if ((error instanceof ProtocolError || error instanceof SdkError) && NEEDS_INPUT.includes(error.code)) {
    return new Failure('refused', `Not done: the tool asks for input that cannot be given here. ${error.message}`);
  }
  if (error instanceof InsufficientScopeError) return httpFailure(403, error.message);
  if (!(error instanceof SdkHttpError)) return error;
  if (error.status !== 400 && error.status !== 404) return httpFailure(error.status, error.message);
  // This is how a server that has restarted turns away a session from before.
  await session.close();
  return new Failure('unavailable', error.message, { transient: true });
}

/** Text that is JSON is taken for the copy of the structured content that the protocol asks servers to give. */
function bodyOf({ content, structuredContent }: CallToolResult): string {
  const texts = content.map(textOfBlock);
  const isCopy = ({ type }: ContentBlock, at: number) =>
    type === 'text' && (hasTooManyValues(texts[at] ?? '') || typeof parseJson(texts[at] ?? '') === 'object');
  if (structuredContent !== undefined && !content.some(isCopy)) texts.push(unpackResult(structuredContent));
  return texts.join('\n');
}

function textOfBlock(block: ContentBlock): string {
  const binary = (mediaType: string | undefined, base64: string) =>
    describeBinary(mediaType ?? '', Buffer.byteLength(base64, 'base64'));
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : binary(block.resource.mimeType, block.resource.blob);
    case 'resource_link':
      return toJson({ name: block.name, uri: block.uri });
    default:
      return binary(block.mimeType, block.data);
  }
}
