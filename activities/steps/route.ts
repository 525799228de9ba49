// Hands each step to its conversation's assistant. Each assistant has steps of its own, which know of no other.
import { assistantOf, TOP_LEVEL, unlessTopLevel } from '../../protocol/assistant.js';
import { assistantRemoved } from '../../protocol/refusal.js';
import { type Activities, peek, type StepRef } from '../../protocol/steps.js';
import type { Store } from '../../store/store.js';
import { TryAgain } from '../../support/try-again.js';
import { createRefuse } from './admit/refuse.js';
import { createAnswer } from './answer.js';

export type AssistantSteps = Pick<Activities, 'admit' | 'propose' | 'execute' | 'commit'>;

export function routeSteps(store: Store, assistants: ReadonlyMap<string, AssistantSteps>): Activities {
  const refuse = createRefuse(store);

  /** A turn that is under way may have sent a write, so it waits for a worker that can finish it. */
  function stepsFor({ assistant = TOP_LEVEL }: Pick<StepRef, 'assistant'>): AssistantSteps {
    const steps = assistants.get(assistant);
    if (!steps) throw new TryAgain(`This worker's configuration has no assistant "${assistant}".`);
    return steps;
  }

  const admit: Activities['admit'] = async (ref, request) => {
    const { conversation, item, joining } = request;
    const fixed =
      assistantOf({ conversation, working: joining }) ??
      assistantOf(await store.conversations.look(ref.conversationId));
    if (fixed !== undefined && !assistants.has(fixed) && !joining && !request.restart) {
      const refusal = assistantRemoved(fixed);
      const hasSender = item.name !== 'expire' && !item.due;
      if (hasSender) await refuse(ref, { messageIds: [item.id], refusal });
      return { refusal };
    }

    // A signal that names another assistant than this one, or an unknown one, is refused by the admission itself.
    const named = peek(item.payload, 'assistant');
    const assistant = fixed ?? (typeof named === 'string' && assistants.has(named) ? named : TOP_LEVEL);
    const admission = await stepsFor({ assistant }).admit(ref, request);
    const isNews = admission.admitted && conversation.assistant === undefined;
    return isNews ? { ...admission, assistant: unlessTopLevel(assistant) } : admission;
  };

  return {
    admit,
    propose: (ref, request) => stepsFor(ref).propose(ref, request),
    execute: (ref, request) => stepsFor(ref).execute(ref, request),
    commit: (ref, request) => stepsFor(ref).commit(ref, request),
    refuse,
    answer: createAnswer(store),
  };
}
