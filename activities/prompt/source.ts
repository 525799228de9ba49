// The prompt seam. Sources add text; one `fit` then makes the request fit the model's window.

import type { Tool } from '../../protocol/tool.js';
import type { Entry } from '../../protocol/transcript.js';
import type { TurnContext } from './turn-context.js';

export interface PromptText {
  /** Seldom changes, so it goes first, where providers cache it. */
  stable?: string;
  /** Changes from turn to turn, so it goes as late as it can. */
  fresh?: string;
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
  /** Sees old entries before a summary replaces them. What it throws is ignored. */
  beforeCompaction?(turn: TurnContext, entries: Entry[], ask: AskAside): Promise<void>;
}
