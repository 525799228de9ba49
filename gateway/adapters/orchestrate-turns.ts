// /orchestrate has no message id, and its caller posts a message once for each open browser. Those posts share a turn.
import type { Turn } from '../../client/client.js';
import type { Reply } from '../../protocol/reply.js';
import { hashOf } from '../../support/hash.js';
import { assistantIn } from '../assistant.js';
import type { Backing } from '../context.js';
import { Problem } from '../problem.js';
import { messageOfRequest, type OrchestrateRequest } from './orchestrate-request.js';

const TIMEOUT_MS = 300_000;
const SILENCE_MS = 60_000;

interface SharedTurn {
  accepted: Promise<Turn>;
  reply: Promise<Reply>;
}

export function sharedTurns({ client, config, tokens }: Backing) {
  const running = new Map<string, SharedTurn>();

  async function start(key: string, request: OrchestrateRequest) {
    // Until the turn ends, every other gateway derives the same id.
    const id = tokens.idOf([key, await client.turns(request.chatId)]);
    const assistant = assistantIn(config, request.connection_id);
    return client.start(request.chatId, { name: 'message', payload: { ...messageOfRequest(request), assistant, id } });
  }

  /** `charge` runs only for a request that begins a turn, and may throw to refuse it. */
  return function join(request: OrchestrateRequest, charge: () => void): SharedTurn {
    const key = hashOf([request.chatId, request.authorId, request.message, assistantIn(config, request.connection_id)]);
    const joined = running.get(key);
    if (joined) return joined;

    charge();
    const accepted = start(key, request);
    const reply = accepted.then(replyInTime).finally(() => running.delete(key));
    // A stream that is refused at `accepted` never looks at the reply.
    reply.catch(() => {});
    running.set(key, { accepted, reply });
    return { accepted, reply };
  };
}

/** Tied to no caller, since any of them may leave while the others wait. */
async function replyInTime(turn: Turn): Promise<Reply> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new Problem('unavailable', 'The reply took too long.')), TIMEOUT_MS);
  return turn.reply({ signal: deadline.signal }).finally(() => clearTimeout(timer));
}

/** For a stream, which also gives up once the turn has gone a minute with no token and no call. */
export async function* eventsInTime(turn: Turn, signal: AbortSignal) {
  const deadline = new AbortController();
  const giveUp = () => deadline.abort(new Problem('unavailable', 'The reply took too long.'));
  const [silence, whole] = [setTimeout(giveUp, SILENCE_MS), setTimeout(giveUp, TIMEOUT_MS)];
  try {
    for await (const event of turn.events({ signal: AbortSignal.any([signal, deadline.signal]) })) {
      silence.refresh();
      yield event;
    }
  } finally {
    clearTimeout(silence);
    clearTimeout(whole);
  }
}
