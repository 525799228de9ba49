import type { CallOutcome } from '../../../protocol/call.js';
import { forUser } from '../../../protocol/conversation.js';
import type { Part, Phrase } from '../../../protocol/draft.js';
import type { Services } from '../../services.js';
import { languageFor } from '../phrases/index.js';
import { mentionOf, waitingOf } from './calls.js';
import { createConfirmations } from './confirmation.js';
import { createLanguageOf, languageIn } from './language.js';
import { literal } from './literal.js';
import { ageOf, failureOf, successOf } from './outcomes.js';
import { continuationOf, questionOf } from './question.js';
import { resultValueOf } from './result-value.js';
import { abilitiesOf } from './small-talk.js';
import { parseTemplates } from './templates.js';
import { checkPhrases, type Said, type Voice, voiceOf } from './voice.js';
import type { ReplyFacts, Wording } from './wording.js';

/** `exact` marks the team's own text, to which no introduction is added. */
type Piece = Said & { exact?: true };

/** `standing` gives the team's instructions, which may force a language. */
export function createWording(services: Pick<Services, 'config' | 'catalog'> & { standing(): string }): Wording {
  const { config, catalog, standing } = services;
  checkPhrases(config);
  const templates = parseTemplates(catalog.tools, 'template');
  const { summaryOf, readingOf, confirmationOf } = createConfirmations(config, catalog);

  async function reply(facts: ReplyFacts): Promise<Said> {
    const { parts, conversation, proposal, aside, outcomes, now } = facts;
    const voice = voiceOf(config, languageIn(conversation, config));
    const pieces = (await Promise.all(parts.map((part) => piecesOf(part, facts, voice)))).flat();
    const said = pieces.filter(({ text }) => text.trim());
    if (said.length === 0) {
      // A blank answer must not make a write that went through look like a failure.
      const hasUntold = outcomes.length > 0 && parts.every(({ say }) => say === 'text');
      return hasUntold ? reply({ ...facts, parts: [{ say: 'outcomes' }] }) : { text: voice.say('error') };
    }

    // A yes would answer a confirmation or the question whether to continue, and those come last.
    const offered = pieces.findLast(({ buttons }) => buttons)?.buttons ?? [];
    const showsResults = parts.some((part) => part.say === 'text' || (part.say === 'outcomes' && !part.callIds));
    const age = showsResults && proposal?.output === undefined ? ageOf(outcomes, now, voice) : undefined;
    const saysNoTool = parts.some((part) => part.say === 'phrase' && part.phrase === 'noTool');
    // After a confirmation's question, the note would stand between it and its buttons.
    const confirms = parts.some(({ say }) => say === 'confirmation');
    const introduces = proposal?.by === 'rules' && !confirms && (saysNoTool || conversation.turn === 0);
    const note = introduces && !config.model && !said.some(({ exact }) => exact) ? voice.say('noModel') : undefined;

    const text = [aside?.remark, ...said.map((piece) => piece.text), age?.text, note].filter(Boolean).join('\n\n');
    const buttons = [...offered, ...(aside?.buttons ?? []), ...(age?.buttons ?? [])];
    return buttons.length > 0 ? { text, buttons } : { text };
  }

  async function piecesOf(part: Part, facts: ReplyFacts, voice: Voice): Promise<Piece | Piece[]> {
    switch (part.say) {
      case 'text':
        return { text: facts.proposal?.text ?? '', exact: true };
      case 'intro': {
        const isSaid = facts.intro === facts.proposal?.text && facts.parts.some(({ say }) => say === 'text');
        return { text: isSaid ? '' : (facts.intro ?? ''), exact: true };
      }
      case 'outcomes': {
        // A call is told once: by a phrase of its own, or else by the first part that takes it in.
        const earlier = facts.parts.slice(0, facts.parts.indexOf(part));
        const isTold = (callId: string) =>
          facts.parts.some((other) => other.say === 'call' && other.call.callId === callId) ||
          earlier.some((other) => other.say === 'outcomes' && other.callIds?.includes(callId));
        const outcomes = facts.outcomes.filter(
          ({ callId }) => !isTold(callId) && (part.callIds?.includes(callId) ?? true),
        );
        return Promise.all(outcomes.map((outcome) => outcomeOf(outcome, facts, voice)));
      }
      case 'question': {
        const question = questionOf(part.own ? { ...facts, proposal: undefined } : facts, catalog, voice);
        return part.asked ? { ...question, text: '' } : question;
      }
      case 'confirmation':
        return confirmationOf(forUser(facts.conversation), voice, part.again);
      case 'waiting':
        return waitingOf(facts.conversation.waits, catalog, voice);
      case 'phrase':
        return part.phrase === 'continue' ? continuationOf(facts, catalog, voice) : phraseOf(part.phrase, facts, voice);
      case 'call': {
        const parameters = literal(part.parameters?.join(', ') ?? '');
        return { text: voice.say(part.phrase, { action: mentionOf(part.call, catalog, voice), parameters }) };
      }
    }
  }

  async function outcomeOf(
    outcome: CallOutcome,
    { resultOf, proposal, parts }: ReplyFacts,
    voice: Voice,
  ): Promise<Piece> {
    const { callId, tool, args, status, effect, httpStatus } = outcome;
    const action = mentionOf(outcome, catalog, voice);
    // The model has explained a refusal by the team's own reason, which a bare "not allowed" would only blur.
    const isExplained = outcome.rule && parts.some(({ say }) => say === 'text');
    if (status !== 'ok')
      return { text: failureOf(isExplained ? { ...outcome, reason: outcome.reason ?? '' } : outcome, action, voice) };
    const hasTemplate = templates.languagesOf(tool).length > 0 && httpStatus !== 202;
    // A model words results. While it is down the rules answer, and a read that they make has only its result to give.
    const showsRaw = !(config.model || config.proposer) || (proposal?.by === 'rules' && effect === 'read');
    // The view is for the model, and may be shortened. It must do if the store is away.
    const body = hasTemplate || showsRaw ? await resultOf(callId).catch(() => undefined) : undefined;
    const text =
      hasTemplate &&
      body !== undefined &&
      templates.render(tool, voice.language, { result: resultValueOf(body), args });
    if (text) return { text, exact: true };
    if (showsRaw) return { text: successOf(outcome, body ?? outcome.view, action, voice) };
    return { text: effect === 'write' ? successOf(outcome, '', action, voice) : '' };
  }

  function phraseOf(phrase: Phrase, { proposal }: ReplyFacts, voice: Voice): Said {
    if (phrase !== 'noTool') return { text: voice.say(phrase) };
    // Rules cannot tell a request that no tool serves from one in words that they do not know. A team's own refusal stands.
    const apology = voice.say(
      proposal?.by === 'rules' && !languageFor(config.wording ?? {}, voice.language)?.phrases?.noTool
        ? 'notUnderstood'
        : phrase,
    );
    return { text: [apology, abilitiesOf(services, voice)].filter(Boolean).join(' ') };
  }

  return { languageOf: createLanguageOf(config, standing), reply, summaryOf, readingOf };
}
