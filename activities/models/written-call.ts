// A server with no tool parser, or a model that slips, leaves a call in the text. That text is no answer.
import { objectOf, parseJson } from '../../support/json.js';
import type { Output } from './exchange.js';
import { ModelFailure } from './failure.js';

/** How the chat templates of Qwen, Mistral, Llama, DeepSeek, Kimi, Gemma and gpt-oss open a call. */
const OPENING =
  /<tool_calls?>|\[TOOL_CALLS\]|<function[=_]|<invoke name=|<\|python_tag\|>|<[|｜](?:tool[_▁]call|DSML)|```tool_(?:code|call)|to=functions\./;
const LONGEST_OPENING = 16;

export const writtenCallFailure = () =>
  new ModelFailure('transient', 'the model wrote a call as text', {
    advice:
      'The server must parse calls: vLLM needs --enable-auto-tool-choice and --tool-call-parser, llama.cpp --jinja.',
  });

/** Stops passing text on at a call's markup. If that was no call after all, readers get the rest with the reply. */
export function untilWrittenCall(output: Output): Output {
  let [tail, isMuted] = ['', false];
  return {
    reasoning: (delta) => output.reasoning(delta),
    text(delta) {
      isMuted ||= OPENING.test(tail + delta);
      tail = (tail + delta).slice(-LONGEST_OPENING);
      if (!isMuted) output.text(delta);
    },
  };
}

/** A server may strip the markup. What is left is JSON, or `name(key=…)` from Llama, or `name{…}` from Mistral. */
const BARE_CALLS = [
  /"name"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters)"\s*:/g,
  /^\s*(?:```\w*\s*)?\[?([\w-]+)(?:\((?:\)|\w+\s*=|\{)|(?:\[ARGS\])?\s?\{["}])/g,
];
const ENDS_AS_CALL = /[}\])]$/;

/**
 * Whether `text` has a call of one of `tools`: in a template's markup, or bare at its end. Text that goes on after a
 * bare call only speaks of it.
 */
export function isWrittenCall(text: string, tools: { name: string }[]): boolean {
  const opening = text.search(OPENING);
  if (opening >= 0) return tools.some(({ name }) => text.includes(name, opening));
  const unfenced = text
    .trim()
    .replace(/^```(?:json)?|```$/g, '')
    .trim();
  if (!ENDS_AS_CALL.test(unfenced)) return false;
  const [first] = [parseJson(unfenced)].flat();
  const call = objectOf(objectOf(first).function ?? first);
  const written = BARE_CALLS.flatMap((form) => Array.from(text.matchAll(form), ([, name]): unknown => name));
  if ('arguments' in call || 'parameters' in call) written.push(call.name);
  // On the wire, a name that begins with a digit has `_` in front.
  return tools.some(({ name }) => written.includes(name) || written.includes(`_${name}`));
}
