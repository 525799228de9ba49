import type { CallOutcome } from '../../../protocol/call.js';
import type { Part, Phrase } from '../../../protocol/draft.js';
import { parseJson } from '../../../support/json.js';
import type { Services } from '../../services.js';
import { confirmationOf, mentionOf, waitingOf } from './calls.js';
import { createLanguageOf, languageIn } from './language.js';
import { ageOf, failureOf, successOf } from './outcomes.js';
import { continuationOf, questionOf } from './question.js';
import { abilitiesOf } from './small-talk.js';
import { loadTemplates } from './templates.js';
import { checkPhrases, type Said, type Voice, voiceOf } from './voice.js';
import type { ReplyFacts, Wording } from './wording.js';

/** `exact` marks the team's own text, to which no introduction is added. */
type Piece = Said & { exact?: true };

/** `standing` gives the team's instructions, which may force a language. */
export function createWording(services: Pick<Services, 'config' | 'catalog'> & { standing(): string }): Wording {
  const { config, catalog, standing } = services;
  checkPhrases(config);
  const renderTemplate = loadTemplates(catalog.tools);

  async function reply(facts: ReplyFacts): Promise<Said> {
    const { parts, conversation, proposal, outcomes, now } = facts;
    const voice = voiceOf(config, languageIn(conversation, config));
    const pieces = (await Promise.all(parts.map((part) => piecesOf(part, facts, voice)))).flat();
    const said = pieces.filter(({ text }) => text.trim());
    if (said.length === 0) {
      // A blank answer must not make a write that went through look like a failure.
      const hasUntold = outcomes.length > 0 && parts.every(({ say }) => say === 'text');
      return hasUntold ? reply({ ...facts, parts: [{ say: 'outcomes' }] }) : { text: voice.say('error') };
    }

    // A yes would answer a confirmation or the question whether to continue, and those come last.
    const offered = said.findLast(({ buttons }) => buttons)?.buttons ?? [];
    const showsResults = parts.some((part) => part.say === 'text' || (part.say === 'outcomes' && !part.only));
    const age = showsResults && proposal?.output === undefined ? ageOf(outcomes, now, voice) : undefined;
    const saysNoTool = parts.some((part) => part.say === 'phrase' && part.phrase === 'noTool');
    const introduces = proposal?.by === 'rules' && (saysNoTool || conversation.turn === 0);
    const note = introduces && !config.model && !said.some(({ exact }) => exact) ? voice.say('noModel') : undefined;

    // Beside calls, the rules' text is their reply to small talk, and what is open follows it.
    const aside = proposal?.by === 'rules' && proposal.calls ? proposal.text : undefined;
    const text = [aside, ...said.map((piece) => piece.text), age?.text, note].filter(Boolean).join('\n\n');
    const buttons = [...offered, ...(age?.buttons ?? [])];
    return buttons.length > 0 ? { text, buttons } : { text };
  }

  async function piecesOf(part: Part, facts: ReplyFacts, voice: Voice): Promise<Piece | Piece[]> {
    switch (part.say) {
      case 'text':
        return { text: facts.proposal?.text ?? '', exact: true };
      case 'outcomes': {
        const told = facts.parts.flatMap((other) => (other.say === 'call' ? other.call.callId : []));
        const outcomes = facts.outcomes.filter(
          ({ callId, effect }) => !told.includes(callId) && (!part.only || effect === 'write'),
        );
        return Promise.all(outcomes.map((outcome) => outcomeOf(outcome, facts, voice)));
      }
      case 'question':
        return questionOf(facts, catalog, voice);
      case 'confirmation':
        return confirmationOf(facts.conversation.waits, catalog, voice);
      case 'waiting':
        return waitingOf(facts.conversation.waits, catalog, voice);
      case 'phrase':
        return part.phrase === 'continue' ? continuationOf(facts, catalog, voice) : phraseOf(part.phrase, voice);
      case 'call':
        return { text: voice.say(part.phrase, { action: mentionOf(part.call, catalog) }) };
    }
  }

  async function outcomeOf(outcome: CallOutcome, { resultOf }: ReplyFacts, voice: Voice): Promise<Piece> {
    const action = mentionOf(outcome, catalog);
    if (outcome.status !== 'ok') return { text: failureOf(outcome, action, voice) };
    const text = await renderTemplate(outcome, voice.language, resultOf);
    if (text) return { text, exact: true };
    // A view that is not JSON may have been shortened, with a note that is meant for the model.
    const isWhole = parseJson(outcome.view) !== undefined;
    const body = isWhole ? undefined : await resultOf(outcome.callId).catch(() => undefined);
    return { text: successOf(outcome, body ?? outcome.view, action, voice) };
  }

  function phraseOf(phrase: Phrase, voice: Voice): Said {
    const abilities = phrase === 'noTool' ? abilitiesOf(services, voice) : undefined;
    return { text: [voice.say(phrase), abilities].filter(Boolean).join(' ') };
  }

  return { languageOf: createLanguageOf(config, standing), reply };
}
