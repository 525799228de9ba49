// Where compatible servers differ. A quirk is known from the model's name or server, or learnt from one refusal.

import type { Endpoint } from '../../protocol/config/model.js';
import { providerOf } from './client.js';

interface Signs {
  /** Matches `name@host`. */
  known?: RegExp;
  complaint?: RegExp;
}

const QUIRKS = {
  /** Every assistant message needs `reasoning_content`, if only an empty one. */
  reasoningBack: { known: /@api\.(deepseek|moonshot)\./, complaint: /reasoning_content/ },
  /** Every step's first call needs a thought signature. */
  signedCalls: { known: /gemini.*googleapis\.com$/, complaint: /thought.?signature/i },
  /** On Chat Completions, the model cannot both reason and call tools. */
  noEffortWithTools: { known: /^gpt-(5\.[4-9]|[6-9])/, complaint: /tools.*reasoning_effort|reasoning_effort.*tools/i },
  /** The model is best served by the Responses API, or takes tools only there. Tried after `noEffortWithTools`. */
  responsesApi: {
    known: /^gpt-(5\.[4-9]|[6-9]).*@(api\.openai\.com|.*\.azure\.com)$/,
    complaint: /v1\/responses|responses api|reasoning.effort.*\bnone\b/i,
  },
  /** The model tells commentary from its answer, and wants to see that in its earlier messages. */
  phases: { known: /^gpt-(5\.[3-9]|[6-9])/ },
  /** Nothing is cached without Anthropic's `cache_control`. */
  cacheControl: { known: /claude|qwen.*@(openrouter\.ai|.*\.aliyuncs\.com)$/i },
  /** The prompt is cached only up to breakpoints, of which OpenAI sets the last itself. */
  cacheBreakpoint: { known: /^gpt-(5\.[6-9]|[6-9]).*@api\.openai\.com$/ },
  noCacheControl: { complaint: /cache_control|prompt_cache_breakpoint/ },
  /** The output cap is called `max_completion_tokens`. */
  completionTokens: { known: /^(o\d|gpt-[5-9])|@api\.openai\.com$/, complaint: /max_completion_tokens/ },
  noStreamOptions: { known: /@api\.mistral\.ai$/, complaint: /stream_options/ },
  /** Groq's "Tool choice is none, but model called a tool" blames the model, and is no such complaint. */
  noToolChoice: { known: /^deepseek-reasoner@/, complaint: /tool.choice(?! is \w+, but)/i },
  /** The model has no reasoning, and refuses a request for it. */
  noReasoning: { known: /^gpt-[34]/, complaint: /encrypted.content is not supported/i },
} satisfies Record<string, Signs>;

export type Quirk = keyof typeof QUIRKS;

const NAMES = Object.keys(QUIRKS) as Quirk[];
const signsOf = (name: Quirk): Signs => QUIRKS[name];

export const knownQuirks = (endpoint: Endpoint) =>
  new Set(NAMES.filter((name) => signsOf(name).known?.test(providerOf(endpoint))));

/** The quirk, not yet allowed for, that a server's complaint points to. */
export const quirkIn = (complaint: string, allowedFor: ReadonlySet<Quirk>) =>
  NAMES.find((name) => !allowedFor.has(name) && signsOf(name).complaint?.test(complaint));
