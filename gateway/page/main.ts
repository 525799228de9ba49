import { workflowIdOf } from '../../protocol/names.js';
import { readSettings } from './api.js';
import { Chat, newId, type View } from './chat.js';
import { focusComposer, restoreDraft, startComposer } from './composer.js';
import { button, byId, el } from './dom.js';
import { renderMarkdown } from './markdown.js';
import { type Actions, drawOffers } from './offers.js';
import { drawPanel } from './panel.js';
import { followEnd, scrollToEnd } from './scroll.js';
import { drawThread } from './thread.js';

// The address names the conversation, so a reload or a bookmark resumes it.
const address = new URLSearchParams(location.hash.slice(1));
const named = address.get('conversation');
const conversationId = named || newId();
address.set('conversation', conversationId);
history.replaceState(null, '', `#${address}`);
addEventListener('hashchange', () => location.reload());

let drawDue = false;
let drawnProblem: View['problem'];

const chat = new Chat({
  conversationId,
  resumed: Boolean(named),
  userId: address.get('user') || undefined,
  onChange(view) {
    if (!drawDue) requestAnimationFrame(() => draw(view));
    drawDue = true;
  },
  onReply: ({ text }) => byId('announcer').replaceChildren(renderMarkdown(text).textContent ?? ''),
  onRefused: restoreDraft,
});

/** After acting, the user is looking at the end of the conversation and can type. */
const acting =
  <Args extends unknown[]>(act: (...args: Args) => void) =>
  (...args: Args) => {
    act(...args);
    scrollToEnd();
    focusComposer();
  };
const actions: Actions = { say: acting(chat.say.bind(chat)), decide: acting(chat.decide.bind(chat)) };

function draw({ loaded, online, turns, state, problem }: View): void {
  drawDue = false;
  const busy = [...turns.values()].some(({ ended }) => !ended);
  byId('welcome').hidden = !loaded || turns.size > 0;
  byId('offline').hidden = online;
  byId('stop').hidden = !busy;
  drawThread(turns);
  drawOffers(state, busy, actions);
  drawPanel(state, [...turns.values()], busy);
  drawProblem(problem);
}

function drawProblem(problem: View['problem']): void {
  if (problem === drawnProblem) return;
  drawnProblem = problem;
  const retry = problem?.retry && button('Try again', acting(problem.retry));
  byId('problem').replaceChildren(...(problem ? [el('p', '', el('span', '', problem.text), retry)] : []));
}

/** On a narrow screen the panel takes the conversation's place. */
function showPanel(shown: boolean): void {
  byId('toggle-panel').ariaExpanded = String(shown);
}

async function linkToTemporal(): Promise<void> {
  const { workflowsUrl } = (await readSettings()) ?? {};
  if (!workflowsUrl) return;
  const href = `${workflowsUrl}/${encodeURIComponent(workflowIdOf(conversationId))}`;
  byId('conversation-id').before(Object.assign(el('a', '', 'Open in Temporal'), { href, target: '_blank' }));
}

byId('conversation-id').textContent = conversationId;
byId('stop').addEventListener('click', acting(chat.cancel.bind(chat)));
byId('toggle-panel').addEventListener('click', () => showPanel(byId('toggle-panel').ariaExpanded !== 'true'));
addEventListener('keydown', ({ key }) => key === 'Escape' && showPanel(false));
byId('new-chat').addEventListener('click', () => {
  address.delete('conversation');
  location.hash = String(address);
});
startComposer(actions.say);
followEnd();
void linkToTemporal();
void chat.start();
