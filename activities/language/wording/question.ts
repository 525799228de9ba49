import { DateTime } from 'luxon';
import type { Choice } from '../../../protocol/policy.js';
import { ANY_KIND, marksOf } from '../../../protocol/private.js';
import type { Button } from '../../../protocol/reply.js';
import type { Catalog } from '../../../protocol/tool.js';
import { isRawName, wordsOfName } from '../schema/names.js';
import { choicesMeantBy, kindOf } from '../values/index.js';
import { mentionOf } from './calls.js';
import { actionOf, capitalised, labelOf } from './labels.js';
import { literal } from './literal.js';
import { type OpenParameter, openParametersOf } from './open-parameters.js';
import { choicesInWords, offeredBy, requirementsOf } from './requirements.js';
import { type Said, type Voice, yesOrNo } from './voice.js';
import type { ReplyFacts } from './wording.js';

/** A question mark that is not the start of a URL's query. */
export const QUESTION = /\?(?![\w%])|[？؟]/;

const MAX_BUTTONS = 10;

/** One question for all open tasks, unless words with several readings must be cleared up first. */
export function questionOf(facts: ReplyFacts, catalog: Catalog, voice: Voice): Said {
  const open = openParametersOf(facts.conversation.tasks, catalog).filter(({ isLater }) => !isLater);
  const explanations = explanationsOf(open, facts.now, voice);
  const unclear = open.find(
    (parameter) =>
      parameter.hint?.said && parameter.hint.readings && answersTo(parameter).length > 0 && !isMissed(parameter),
  );
  const exhausted = open.find(({ choices }) => choices?.length === 0);
  const { text, buttons } = exhausted
    ? { text: lackOfChoices(exhausted, catalog, voice), buttons: undefined }
    : unclear
      ? whichReading(unclear, open, voice)
      : { text: modelsQuestion(facts, open) ?? ownQuestion(open, voice), buttons: buttonsFor(open, voice) };
  return { text: [...explanations, text].join('\n\n'), buttons };
}

/** The values to offer: those of the choices that the user's words may mean, or else all. */
function answersTo({ schema, hint, choices = offeredBy(schema) }: OpenParameter): Choice[] {
  if (choices.length === 0) return hint?.readings ?? [];
  const meant = hint ? choicesMeantBy(hint, choices) : [];
  return meant.length > 0 ? meant : choices;
}

/** Whether the user's words mean none of the choices. */
const isMissed = ({ hint, choices = [] }: OpenParameter) =>
  hint !== undefined && choices.length > 0 && choicesMeantBy(hint, choices).length === 0;

function lackOfChoices({ name, schema, task }: OpenParameter, catalog: Catalog, voice: Voice): string {
  const action = mentionOf({ tool: task.tool, args: task.collectedParams }, catalog, voice);
  return voice.say('noChoices', { action, label: labelOf(name, schema, voice), drop: voice.word('drop') });
}

function whichReading(parameter: OpenParameter, open: OpenParameter[], voice: Voice): Said {
  const { name, schema, hint } = parameter;
  // A bare value could be taken for another parameter of its kind.
  const hasTwin = open.some((other) => other !== parameter && kindOf(other.schema) === kindOf(schema));
  const buttons = answersTo(parameter)
    .slice(0, MAX_BUTTONS)
    .map((value) => buttonOf(value, voice))
    .map(({ title, payload }) => ({ title, payload: hasTwin ? `${name}: ${payload}` : payload }));
  const choices = new Intl.ListFormat([voice.language, 'en'], { type: 'disjunction' }).format(
    buttons.map(({ title }) => literal(title)),
  );
  return { text: voice.say('which', { words: literal(hint?.said ?? ''), choices }), buttons };
}

/** A day or a moment is titled with its weekday. A payload is read back as exactly this value. */
export function buttonOf(value: Choice, voice: Voice): Button {
  const text = voice.choice(value);
  const [date] = /^\d{4}-\d\d-\d\d(?=T\d\d:|$)/.exec(text) ?? [];
  const day = date ? DateTime.fromISO(date, { locale: voice.language }) : undefined;
  const title = day?.isValid ? `${day.weekdayLong} ${text}` : text;
  // "1.234" would have two readings again.
  return { title, payload: typeof value === 'number' ? text.replace(/^-?\d+\.\d{3}$/, '$&0') : text };
}

/** Asks whether to go on. The value that stalled the dialogue is still explained. */
export function continuationOf({ conversation, now }: ReplyFacts, catalog: Catalog, voice: Voice): Said {
  const explanations = explanationsOf(openParametersOf(conversation.tasks, catalog), now, voice);
  return { text: [...explanations, voice.say('continue')].join('\n\n'), buttons: yesOrNo(voice) };
}

const explanationsOf = (open: OpenParameter[], now: number, voice: Voice) =>
  open.flatMap((parameter) => {
    const { name, schema, invalid, choices, hint } = parameter;
    if (hint?.said && isMissed(parameter)) return voice.say('notOffered', { words: literal(hint.said) });
    if (!invalid || choices?.length === 0) return [];
    // With `choices`, a value may fit the schema and still be refused.
    const rule = requirementsOf(
      choices ? { enum: choices } : parameter.task.offer?.parameter === name ? {} : schema,
      voice,
      now,
    );
    const refusal = voice.say('invalid', { label: labelOf(name, schema, voice) });
    return rule ? `${refusal} ${voice.say('mustBe', { rule })}` : refusal;
  });

/** The model wrote its question before the gate looked at its calls, so it stands only if the gate changed nothing. */
function modelsQuestion({ proposal, parts }: ReplyFacts, open: OpenParameter[]): string | undefined {
  const { text = '', calls = [] } = proposal ?? {};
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
  const items = open.map((parameter, index) => {
    const { name, tool, schema, invalid } = parameter;
    const label = labels[index] ?? name;
    const alike = open.filter((_, other) => other !== index && labels[other] === label);
    const distinction = alike.some((other) => other.name === name)
      ? actionOf(tool.name, tool, voice)
      : wordsOfName(name);
    const options = kindOf(schema) === 'boolean' ? voice.say('boolean') : choicesInWords(answersTo(parameter), voice);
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
    .map((parameter) =>
      kindOf(parameter.schema) === 'boolean'
        ? yesOrNo(voice)
        : answersTo(parameter)
            // The first few free times are a help, where the first few of a fixed list would hide the rest.
            .slice(0, parameter.choices && MAX_BUTTONS)
            .map((value) => buttonOf(value, voice)),
    )
    .filter(({ length }) => length > 0);
  // A mark that comes back in a message stands for no value, so a private choice has to be typed.
  const isPrivate = buttons?.some(({ payload }) => marksOf([ANY_KIND]).test(payload));
  return buttons && !another && !isPrivate && buttons.length <= MAX_BUTTONS ? buttons : undefined;
}
