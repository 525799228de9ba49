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

/** Whether `text` has a call of one of `tools`, in a template's markup or as nothing but its JSON. */
export function isWrittenCall(text: string, tools: { name: string }[]): boolean {
  const opening = text.search(OPENING);
  if (opening >= 0) return tools.some(({ name }) => text.includes(name, opening));
  const [first] = [parseJson(text.trim().replace(/^```(?:json)?|```$/g, ''))].flat();
  const call = objectOf(objectOf(first).function ?? first);
  return tools.some(({ name }) => name === call.name) && ('arguments' in call || 'parameters' in call);
}
