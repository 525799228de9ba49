// A model that follows a script, served over HTTP.
import {
  type ChatMessage,
  type ChatRequest,
  contentOf,
  type Move,
  objectionTo,
  play,
  wholeContentOf,
} from './chat-wire.js';
import { respond, serve } from './http.js';

export const says = (text: string | string[], more?: Move): Move => ({ text, ...more });
export const calls = (name: string, args: unknown = {}, more?: Move): Move => ({ calls: [{ name, args }], ...more });
export const fails = (status: number, code = 'server_error', headers?: Record<string, string>): Move => ({
  error: { status, code, headers },
});

/** Where the turn stands in a request. */
export interface Cue {
  request: ChatRequest;
  /** The last user message. */
  text: string;
  /** The tool results since then. */
  results: string[];
  /** How many rounds of calls there have been since then. */
  round: number;
}

export type Script = (cue: Cue) => Move | undefined;

const isNoteAlone = (message: ChatMessage) => wholeContentOf(message).startsWith('<errand>');

function cueOf(request: ChatRequest): Cue {
  const last = request.messages.findLastIndex((message) => message.role === 'user' && !isNoteAlone(message));
  const [asked, ...since] = request.messages.slice(Math.max(last, 0));
  return {
    request,
    text: asked ? contentOf(asked) : '',
    results: since.filter(({ role }) => role === 'tool').map(contentOf),
    round: since.filter(({ tool_calls }) => tool_calls).length,
  };
}

/** With no script, the model repeats the results, so that a test can see what reached it. */
const unscripted = ({ results }: Cue) => says(results.length > 0 ? `Found: ${results.join(' ')}` : 'How can I help?');

/** `record: false` keeps no requests, for long runs. `strict: false` objects to none. */
export async function startModel({ record = true, strict = true } = {}) {
  const scripts: Script[] = [];
  const queued: Move[] = [];
  const model = {
    requests: [] as ChatRequest[],
    /** Why requests were answered 400, as OpenAI would have. */
    objections: [] as string[],
    /** Requests whose sender hung up before the end. */
    abandoned: 0,
    /** Decides any request for which it returns a move. The latest script is asked first. */
    script: (script: Script) => void scripts.unshift(script),
    /** When the user's last message holds `phrase`: the first move, then one after each round of results. */
    when: (phrase: string, ...moves: (Move | Script)[]) =>
      model.script((cue) => {
        const move = cue.text.includes(phrase) ? moves[cue.round] : undefined;
        return typeof move === 'function' ? move(cue) : move;
      }),
    /** Answers the next requests with these, one each, whatever they are. */
    next: (...moves: Move[]) => void queued.push(...moves),
    reset() {
      for (const list of [scripts, queued, model.requests, model.objections]) list.length = 0;
      model.abandoned = 0;
    },
  };

  function moveFor(request: ChatRequest): Move {
    const cue = cueOf(request);
    let move = queued.shift();
    for (const script of scripts) move ??= script(cue);
    const cannotCall = !request.tools || request.tool_choice === 'none';
    return !move || (move.calls && cannotCall) ? unscripted(cue) : move;
  }

  const server = await serve((incoming, response, body) => {
    if (incoming.url !== '/v1/chat/completions') return respond(response, 404, { error: { message: 'No such route' } });
    const request: ChatRequest = JSON.parse(body);
    if (record) model.requests.push(request);
    response.on('close', () => {
      if (!response.writableEnded) model.abandoned++;
    });
    const objection = strict ? objectionTo(request) : undefined;
    if (objection) model.objections.push(objection);
    return play(objection ? fails(400, objection) : moveFor(request), request, response);
  });
  return Object.assign(model, { baseUrl: `${server.url}/v1`, stop: server.stop });
}

export type Model = Awaited<ReturnType<typeof startModel>>;
