// One request and its response, in no provider's form.
import type { ToolDefinition } from '../../protocol/checks.js';
import type { Endpoint } from '../../protocol/config/model.js';
import type { ModelOptions } from '../../protocol/signals.js';
import type { Entry, Extras } from '../../protocol/transcript.js';
import type { AttachmentPart } from './attachment-parts.js';
import type { Quirk } from './quirks.js';

/** A response that will not do as it is, and what Errand tells the model about it. */
export interface Revision {
  draft: string;
  note: string;
}

export interface ModelRequest {
  system: string;
  entries: Entry[];
  /** What the entries' attachments hold, by attachment id. */
  files?: Map<string, AttachmentPart[]>;
  revisions?: Revision[];
  tools: ToolDefinition[];
  /** Whether the model must call one of `tools`, or may not. They are sent either way, so that the prompt stays cached. */
  toolChoice?: 'required' | 'none';
  options?: ModelOptions;
  /** The answer's JSON Schema, for a server that can enforce one. */
  outputSchema?: Record<string, unknown>;
  /** Equal for requests that begin alike. */
  cacheKey?: string;
}

export interface Tokens {
  /** Those read from the cache, and those written to it, included. */
  input: number;
  /** Reasoning included. */
  output: number;
  cached?: number;
  cacheWrite?: number;
}

/** Filled in as the stream arrives. Without `finish` it is no answer. */
export interface Completion {
  text: string;
  reasoning: string;
  calls: { id?: string; name: string; arguments: string; extras?: Extras['data'] }[];
  extras?: Extras['data'];
  finish?: 'stop' | 'length' | 'refusal' | 'filtered';
  tokens?: Tokens;
}

export interface Output {
  text(delta: string): void;
  reasoning(delta: string): void;
}

/** A wire protocol. */
export interface Api {
  path: string;
  body(endpoint: Endpoint, request: ModelRequest, quirks: ReadonlySet<Quirk>): object;
  /** Reads one stream. It passes text to `output`, and writes the rest into `completion`. */
  reader(completion: Completion, output: Output): Reader;
}

export interface Reader {
  /** Gives how many characters the model has produced in this event, text and reasoning aside. */
  read(event: unknown): number;
  /** The server has sent `[DONE]`. */
  done?(): void;
}

export const extrasFor = (provider: string, { extras }: { extras?: Extras }) =>
  extras?.provider === provider ? extras.data : undefined;

export const attachmentsOf = (entries: Entry[]) =>
  entries.flatMap((entry) => (entry.role === 'user' ? (entry.attachments ?? []) : []));
