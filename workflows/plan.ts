// The steps that the gate's effects call for. Pure, since a worker that runs ahead of the workflow plans with it too.
import type { Call, Conversation } from '../protocol/conversation.js';
import {
  type Admission,
  type ExecuteRequest,
  executeKey,
  MODEL,
  type ProposeRequest,
  proposeKey,
} from '../protocol/steps.js';
import type { Turn } from './gate/index.js';

export interface Plan<Request> {
  key: string;
  request: Request;
  /** It must be a regular activity: it is a write, or it was slow last time. */
  regular: boolean;
}

export const hasSlowModel = ({ slow }: Conversation) => slow.includes(MODEL);

export function catchUp(known: Conversation, { load, storeId, limits }: Admission): Conversation {
  const conversation = load ?? known;
  return { ...conversation, storeId: storeId ?? conversation.storeId, limits: limits ?? conversation.limits };
}

/** A regular activity's input is kept in history, which has the last reply already. */
export function withoutText(conversation: Conversation): Conversation {
  const { lastReply } = conversation;
  return lastReply ? { ...conversation, lastReply: { ...lastReply, text: '', output: undefined } } : conversation;
}

export function planPropose(
  { conversation, step, closed }: Turn,
  mustAnswer: boolean,
  heard: string[],
): Plan<ProposeRequest> {
  // Only a turn's first proposal can refer to the last reply.
  const brief = step === 0 ? withoutText(conversation) : { ...conversation, lastReply: undefined };
  const request = { conversation: brief, step, closed, mustAnswer, heard };
  return { key: proposeKey(request), request, regular: hasSlowModel(conversation) };
}

export function planExecute({ conversation: { owner, context, slow } }: Turn, call: Call): Plan<ExecuteRequest> {
  const request = { call, owner, context };
  return {
    key: executeKey(request),
    request,
    regular: !call.client && (call.effect === 'write' || slow.includes(call.tool)),
  };
}
