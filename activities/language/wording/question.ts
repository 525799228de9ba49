import type { Button } from '../../../protocol/reply.js';
import type { Catalog } from '../../../protocol/tool.js';
import { isRawName, wordsOfName } from '../schema/names.js';
import { kindOf } from '../values/index.js';
import { actionOf, capitalised, labelOf } from './labels.js';
import { type OpenParameter, openParametersOf } from './open-parameters.js';
import { choicesInWords, offeredBy, requirementsOf } from './requirements.js';
import { type Said, type Voice, yesOrNo } from './voice.js';
import type { ReplyFacts } from './wording.js';

/** A question mark that is not the start of a URL's query. */
export const QUESTION = /\?(?![\w%])|[？؟]/;

const MAX_BUTTONS = 10;

/** One question for all open tasks. */
export function questionOf(facts: ReplyFacts, catalog: Catalog, voice: Voice): Said {
  const open = openParametersOf(facts.conversation.tasks, catalog);
  const question = modelsQuestion(facts, open) ?? ownQuestion(open, voice);
  return { text: [...explanationsOf(open, facts.now, voice), question].join('\n\n'), buttons: buttonsFor(open, voice) };
}

/** Asks whether to go on. The value that stalled the dialogue is still explained. */
export function continuationOf({ conversation, now }: ReplyFacts, catalog: Catalog, voice: Voice): Said {
  const explanations = explanationsOf(openParametersOf(conversation.tasks, catalog), now, voice);
  return { text: [...explanations, voice.say('continue')].join('\n\n'), buttons: yesOrNo(voice) };
}

const explanationsOf = (open: OpenParameter[], now: number, voice: Voice) =>
  open
    .filter(({ invalid }) => invalid)
    .map(({ name, schema }) => {
      const rule = requirementsOf(schema, voice, now);
      const refusal = voice.say('invalid', { label: labelOf(name, schema, voice) });
      return rule ? `${refusal} ${voice.say('mustBe', { rule })}` : refusal;
    });

/** The model wrote its question before the gate looked at its calls, so it stands only if the gate changed nothing. */
function modelsQuestion({ proposal, parts }: ReplyFacts, open: OpenParameter[]): string | undefined {
  const { by, text = '', calls = [] } = proposal ?? {};
  if (by === 'rules') return undefined;
  if (!QUESTION.test(text) || !calls.some(({ name }) => open.some(({ tool }) => tool.name === name))) return undefined;
  // Beside a confirmation, a model's words could misstate what a yes approves.
  if (parts.some(({ say }) => say === 'text' || say === 'confirmation')) return undefined;
  const wasRefused = ({ name, invalid }: OpenParameter) =>
    invalid || calls.some((call) => call.arguments.replace(/"[^"]*"\s*:\s*null/g, '').includes(`"${name}"`));
  const showsRawName = ({ name }: OpenParameter) => isRawName(name) && text.includes(name);
  return open.some((parameter) => wasRefused(parameter) || showsRawName(parameter)) ? undefined : text;
}

function ownQuestion(open: OpenParameter[], voice: Voice): string {
  const labels = open.map(({ name, schema }) => labelOf(name, schema, voice));
  const items = open.map(({ name, tool, schema, invalid }, index) => {
    const label = labels[index] ?? name;
    const alike = open.filter((_, other) => other !== index && labels[other] === label);
    const distinction = alike.some((other) => other.name === name) ? actionOf(tool.name, tool) : wordsOfName(name);
    const options = kindOf(schema) === 'boolean' ? voice.say('boolean') : choicesInWords(schema);
    const hints = [alike.length > 0 && distinction, !invalid && options].filter(Boolean);
    return hints.length > 0 ? `${label} (${hints.join(': ')})` : label;
  });
  const [only] = items;
  if (only && items.length === 1)
    return voice.ask(only.replace(/^\p{Lu}(?=\p{Ll}|\s)/u, (first) => first.toLowerCase()));
  return [voice.say('askSeveral'), ...items.map((item) => `- ${capitalised(item)}`)].join('\n');
}

/** Only if one parameter has answers to offer: two sets in one row would not show which is for what. */
function buttonsFor(open: OpenParameter[], voice: Voice): Button[] | undefined {
  const [buttons, another] = open
    .map(({ schema }) =>
      kindOf(schema) === 'boolean'
        ? yesOrNo(voice)
        : offeredBy(schema).map((choice) => ({ title: String(choice), payload: String(choice) })),
    )
    .filter(({ length }) => length > 0);
  return buttons && !another && buttons.length <= MAX_BUTTONS ? buttons : undefined;
}
