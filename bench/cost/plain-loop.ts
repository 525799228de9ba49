// The requests of the simplest agent: the policy, the tools, and every message so far.
import type { ChatMessage, ChatRequest } from '../../test/support/chat-wire.js';
import type { Action, Dialogue, Retail } from './retail.js';

export function plainRequests(
  retail: Retail,
  { opening, beats }: Dialogue,
  toJson: (result: unknown) => string,
): ChatRequest[] {
  const tools = retail.tools.map((tool) => ({ type: 'function', function: tool }));
  const messages: ChatMessage[] = [
    { role: 'system', content: retail.policy },
    { role: 'user', content: opening },
  ];
  const requests: ChatRequest[] = [];
  /** Asks the model, and adds its response and what answers that. */
  function step(...next: ChatMessage[]) {
    requests.push({ model: 'plain', tools, messages: [...messages] });
    messages.push(...next);
  }
  const say = (content: string, answer: string) =>
    step({ role: 'assistant', content }, { role: 'user', content: answer });
  const call = (action: Action) =>
    step(
      {
        role: 'assistant',
        tool_calls: [{ id: '', function: { name: action.name, arguments: JSON.stringify(action.arguments) } }],
      },
      { role: 'tool', content: toJson(retail.run(action)) },
    );

  for (const beat of beats) {
    if ('question' in beat) say(beat.question, beat.answer);
    else if ('read' in beat) call(beat.read);
    else {
      say(`${beat.explanation}\nShall I proceed?`, beat.answer);
      call(beat.write);
    }
  }
  step();
  return requests;
}
