// The proposer that gives the model's recorded responses. Plain answers and rules are code, so they run again.

import { roomOf } from '../activities/models/tokens.js';
import { briefOf } from '../activities/prompt/build-request.js';
import type { PromptSource } from '../activities/prompt/source.js';
import type { TurnContext } from '../activities/prompt/turn-context.js';
import type { Proposer } from '../activities/proposers/proposer.js';
import type { Services } from '../activities/services.js';
import type { Proposal } from '../protocol/transcript.js';
import { givenProposal } from './given.js';
import type { Session } from './session.js';

type Asking = Services & { sources: PromptSource[] };

export function recordedModel(session: Session, services: Asking, live: Proposer): Proposer {
  const { model, proposer } = services.config;
  return async (turn) => {
    const { sources, notes, role, turn: scripted } = session.take;
    if (sources.model === 'live') {
      const proposal = await live(turn);
      const isDown = proposal ? proposal.by === 'custom' && proposal.stopReason === 'error' : Boolean(model);
      if (isDown) notes.add('modelDown');
      return proposal;
    }
    const given = givenProposal(session.take, turn.step);
    if (given) return given;

    const { model: proposals = [], usage } = scripted.recorded ?? {};
    const proposal = proposals[turn.step];
    // After a plain "yes", the first step that reaches the model is not the turn's first.
    if (usage && session.take.askedAt.size === 1) turn.meter(usage);
    if (proposal && (role === 'restore' || !isByCode(proposal))) {
      if (await promptDiffers(services, turn, proposal)) notes.add('prompt');
      return proposal;
    }
    // Rules served then because there was no model, or it was down. Only the latter says what a model would do.
    const leftToRules = proposal?.by === 'rules' && (!model || Boolean(usage?.modelCalls));
    if (leftToRules || !(model || proposer || scripted.given?.model.length)) return undefined;
    // A value that is turned down goes back to the model once. A recording that asks the user at this point mended none.
    const askedUser = turn.step > 0 && turn.step === proposals.length && scripted.expect?.kind === 'question';
    if (askedUser || onlyCallsCount(services, turn)) return { by: 'caller', ending: 'outcomes' };
    notes.add('model');
    return { by: 'caller', ending: turn.outcomes.length > 0 ? 'outcomes' : 'error', stopReason: 'not_recorded' };
  };
}

/** After a write that a template words, the model is asked only for a further call. A recording that ends there had none. */
const onlyCallsCount = ({ catalog }: Services, { outcomes }: TurnContext) =>
  outcomes.at(-1)?.effect === 'write' &&
  outcomes.every(({ tool, status }) => status === 'ok' && catalog.find(tool)?.settings.template !== undefined);

/** The text of a `fallback` came from the team's own service. */
const isByCode = ({ by, ending, text }: Proposal) =>
  by === 'plain' || (by === 'rules' && !(ending === 'fallback' && text));

async function promptDiffers(services: Asking, turn: TurnContext, proposal: Proposal): Promise<boolean> {
  const { model } = services.config;
  if (!model || !proposal.model?.promptHash) return false;
  const endpoint = [model, ...model.fallbacks].find(({ name }) => name === proposal.model?.name) ?? model;
  const brief = await briefOf({ ...services, turn }, { endpoint, room: roomOf(endpoint) }).catch(() => undefined);
  return brief?.promptHash !== proposal.model.promptHash;
}
