import { el } from './dom.js';

const settings: Promise<{ workflowsUrl?: string }> = fetch('page/settings.json').then((response) => response.json());

/** A link to a workflow in the Temporal UI. It stays hidden if the gateway does not know where that is. */
export function temporalLink(workflowId: string) {
  const link = Object.assign(el('a', '', 'Open in Temporal'), { target: '_blank', hidden: true });
  void settings.then(({ workflowsUrl }) => {
    if (workflowsUrl) Object.assign(link, { href: `${workflowsUrl}/${encodeURIComponent(workflowId)}`, hidden: false });
  });
  return link;
}
