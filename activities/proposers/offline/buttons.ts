// The buttons by which a user picks a tool, and the messages that press a button.
import type { Button } from '../../../protocol/reply.js';
import type { Tool } from '../../../protocol/tool.js';
import { wordsOfName } from '../../language/schema/names.js';
import { readAnswer, readOrdinal } from '../../language/values/index.js';
import { actionOf, capitalised } from '../../language/wording/labels.js';
import type { Voice } from '../../language/wording/voice.js';
import type { Hearing } from './hearing.js';

const EARLIEST = /^(?:(?:the )?earliest(?: one)?|kõige varasem|самое раннее)(?:,? please)?[.!]?$/i;

const byName = ({ name }: Tool) => capitalised(wordsOfName(name));

/** The payload is what the user is seen to say, so it is the title, unless two tools have one title. */
export function buttonsFor(tools: readonly Tool[], { catalog }: Hearing, voice: Voice): Button[] {
  return tools.map((tool) => {
    const action = actionOf(tool.name, tool, voice);
    const title = toolsTitled(action, catalog.tools, voice).length > 1 ? byName(tool) : action;
    return { title, payload: title };
  });
}

const toolsTitled = (title: string, tools: readonly Tool[], voice: Voice) =>
  tools.filter((tool) => actionOf(tool.name, tool, voice) === title);

/** The tool that `text` is the button of, if the last reply had that button. */
export function toolPressed(
  text: string,
  { catalog: { tools }, conversation }: Hearing,
  voice: Voice,
): Tool | undefined {
  if (!conversation.lastReply?.buttons?.some(({ payload }) => payload === text)) return undefined;
  const [only, another] = toolsTitled(text, tools, voice);
  return only && !another ? only : tools.find((tool) => byName(tool) === text);
}

/** "The second one", and a yes to a lone button, say what that button would. */
export function asPayload(text: string, hearing: Hearing): string {
  const { kind, buttons = [] } = hearing.conversation.lastReply ?? {};
  if (kind !== 'question') return text;
  const [, words] = /^(\D+?)(?: one)?(?:,? please)?[.!]?$/i.exec(text) ?? [];
  const isFirst = EARLIEST.test(text) || (buttons.length === 1 && readAnswer(text, hearing) === 'yes');
  const place = isFirst ? 1 : words && readOrdinal(words);
  return (place && buttons[place - 1]?.payload) || text;
}
