// Where compatible servers differ. A quirk is known from the model's name or server, or learnt from one refusal.

import type { Endpoint } from '../../protocol/config/model.js';
import { providerOf } from './client.js';

/** These refuse, on Chat Completions, to reason and call tools at once. */
export const NEWER_GPT = /^gpt-(5\.[4-9]|[6-9])/;

const QUIRKS = {
  /** Only the first message may be a system message. */
  oneSystem: {
    known: /claude|gemini|gemma|qwen|[a-z]stral/i,
    complaint: /system (message|role|prompt)|role\W+system|roles must alternate|last role|end with a user/i,
  },
  /** Every assistant message needs `reasoning_content`, if only an empty one. */
  reasoningBack: { known: /@api\.(deepseek|moonshot)\./, complaint: /reasoning_content/ },
  /** Every step's first call needs a thought signature. */
  signedCalls: { known: /gemini.*googleapis\.com$/, complaint: /thought.?signature/i },
  noEffortWithTools: { known: NEWER_GPT, complaint: /tools.*reasoning_effort|reasoning_effort.*tools/i },
  /** The output cap is called `max_completion_tokens`. */
  completionTokens: { known: /^(o\d|gpt-[5-9])|@api\.openai\.com$/, complaint: /max_completion_tokens/ },
  noStreamOptions: { known: /@api\.mistral\.ai$/, complaint: /stream_options/ },
  noForcedCall: { known: /^deepseek-reasoner@/, complaint: /tool.choice/i },
  /** The model has no reasoning, and refuses a request for it. */
  noReasoning: { known: /^gpt-[34]/, complaint: /encrypted.content is not supported/i },
};

export type Quirk = keyof typeof QUIRKS;

const NAMES = Object.keys(QUIRKS) as Quirk[];

export const knownQuirks = (endpoint: Endpoint) =>
  new Set(NAMES.filter((name) => QUIRKS[name].known.test(providerOf(endpoint))));

/** The quirk, not yet allowed for, that a server's complaint points to. */
export const quirkIn = (complaint: string, allowedFor: ReadonlySet<Quirk>) =>
  NAMES.find((name) => !allowedFor.has(name) && QUIRKS[name].complaint.test(complaint));
