// The prompt seam. Sources add text; one `fit` then makes the request fit the model's window.

import type { Args } from '../../protocol/reply.js';
import type { Tool } from '../../protocol/tool.js';
import type { Entry } from '../../protocol/transcript.js';
import type { TurnContext } from './turn-context.js';

/** Something that the model is told beside the latest message or result, unless the prompt says it already. */
export interface Note {
  /** Its subject. A later note on the same subject supersedes it. */
  key: string;
  text: string;
  /** It belongs to one turn, so each turn says it anew. */
  perTurn?: true;
  /** Only its key is stored, and later requests show it for as long as `recall` gives its text. */
  revocable?: true;
}

export interface PromptText {
  /** Part of the system message, so it must not change within a conversation. */
  system?: string;
  notes?: Note[];
  recall?(key: string): string | undefined;
}

/** One request to the model that summarises, within the budget. It can call no tool. */
export type AskAside = (system: string, text: string) => Promise<string>;

export interface PromptSource {
  /** `offered` names the team's tools in this request. */
  text(turn: TurnContext, offered: string[]): Promise<PromptText> | PromptText;
  /** The team's instructions that hold whatever tools are offered. */
  standing?(): string;
  /** Built-in tools that go with this source. */
  tools?: Tool[];
  /** Why the model may not make this call of one of those tools, in words for the model. */
  objectionTo?(turn: TurnContext, tool: Tool, args: Args): string | undefined;
  /** Sees old entries before a summary replaces them. What it throws is ignored. */
  beforeCompaction?(turn: TurnContext, entries: Entry[], ask: AskAside): Promise<void>;
}
