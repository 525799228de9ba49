// The tools of an MCP server, over stdio or streamable HTTP.
import {
  type CallToolResult,
  type ContentBlock,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import type { SourceOf } from '../../../protocol/config/tools.js';
import { messageOf, UsageError } from '../../../support/errors.js';
import { toJson } from '../../../support/json.js';
import type { CredentialSource } from '../credentials/credentials.js';
import { secretsNamed } from '../credentials/scrub.js';
import { Failure, httpFailure, tooLarge } from '../failure.js';
import { labelOf } from '../http/download.js';
import { describeBinary } from '../http/response.js';
import type { Operation, Source } from '../operation.js';
import { parametersFrom } from '../schema/parameters.js';
import { type Connection, connectionTo, type Session } from './mcp-connection.js';

/** Errand's own deadline ends a call, not the client's default of a minute. */
const NO_TIMEOUT = 2 ** 31 - 1;
const NOT_RUN: number[] = [
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
];

export async function loadMcp(config: SourceOf<'mcp'>, dir: string, credentials: CredentialSource): Promise<Source> {
  const { mcp, trustHints } = config;
  const label = 'url' in mcp ? labelOf(new URL(mcp.url)) : mcp.command;
  if (config.auth?.userToken)
    throw new UsageError(`The MCP server ${label} has one session for all users, so it cannot have a userToken.`);
  if ('command' in mcp && (config.auth || config.headers)) {
    throw new UsageError(
      `The MCP server ${label} runs over stdio, which has no headers. Put its credentials under env.`,
    );
  }
  credentials.alsoHide(secretsNamed('url' in mcp ? new URL(mcp.url).searchParams : Object.entries(mcp.env)));

  const connection = connectionTo(config, dir, credentials);
  try {
    const { tools } = await (await connection.get()).client.listTools();
    const operations = tools.map(
      (tool): Operation => ({
        name: tool.name,
        description: tool.description ?? tool.title ?? tool.name,
        readOnly: trustHints && tool.annotations?.readOnlyHint === true,
        target: `mcp ${label} ${tool.name}`,
        parameters: () => parametersFrom(tool.inputSchema),
        prepare: callerOf(connection, tool),
      }),
    );
    return { operations, close: connection.close };
  } catch (cause) {
    await connection.close();
    throw new UsageError(`Cannot list the tools of the MCP server ${label}: ${credentials.scrub(messageOf(cause))}`);
  }
}

function callerOf(connection: Connection, tool: McpTool): Operation['prepare'] {
  // A result that does not fit the declared schema still tells that the call was carried out.
  const toolDefinition = { ...tool, outputSchema: undefined };
  return async ({ args }) => {
    const session = await connection.get();
    return async (_, signal) => {
      const result = await session.client
        .callTool({ name: tool.name, arguments: args }, { signal, timeout: NO_TIMEOUT, toolDefinition })
        .catch(async (error: unknown) => {
          throw signal.aborted ? signal.reason : await failureOf(error, session);
        });
      if (result.isError) throw new Failure('invalid', bodyOf(result) || 'The tool reported an error.');
      return { ok: true, body: bodyOf(result) };
    };
  };
}

async function failureOf(error: unknown, session: Session): Promise<unknown> {
  if (session.overflowed) return tooLarge();
  if (error instanceof ProtocolError && NOT_RUN.includes(error.code)) return new Failure('invalid', error.message);
  if (!(error instanceof SdkHttpError)) return error;
  if (error.status !== 400 && error.status !== 404) return httpFailure(error.status, error.message);
  // This is how a server that has restarted turns away a session from before.
  await session.close();
  return new Failure('unavailable', error.message, { transient: true });
}

/** Text comes first, because the client has already rounded the long numbers in structured content. */
function bodyOf({ content, structuredContent }: CallToolResult): string {
  const text = content.map(textOfBlock).join('\n');
  return structuredContent === undefined || /^\s*[[{]/.test(text)
    ? text
    : `${text}\n${toJson(structuredContent)}`.trim();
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
