// The staff member's token. The operator key is used once to make it, and is not kept.
import { byId } from '../dom.js';
import { Problem, problemIn } from '../widget/api.js';
import { tabStorage } from '../widget/storage.js';

interface Staff {
  token: string;
  name: string;
}

const stored = tabStorage<Staff | null>('staff');
let staff = fromLink() ?? stored.get();
let asking: Promise<Staff> | undefined;

/** A team's own sign-in sends its people to `/desk#token=…&name=…`. */
function fromLink(): Staff | undefined {
  const address = new URLSearchParams(location.hash.slice(1));
  const given = { token: address.get('token') ?? '', name: address.get('name') ?? '' };
  if (!given.token) return undefined;
  address.delete('token');
  address.delete('name');
  history.replaceState(null, '', `#${address}`);
  stored.set(given);
  return given;
}

export async function signedIn(): Promise<Staff> {
  if (!staff) {
    asking ??= ask().finally(() => (asking = undefined));
    staff = await asking;
    stored.set(staff);
  }
  byId('who').textContent = staff.name;
  return staff;
}

/** Does nothing if a newer sign-in has replaced `token`. */
export function signOut(token = staff?.token): void {
  if (token !== staff?.token) return;
  staff = null;
  stored.set(null);
}

async function ask(): Promise<Staff> {
  const dialog = byId<HTMLDialogElement>('sign-in');
  const form = dialog.querySelector('form') as HTMLFormElement;
  const refusal = dialog.querySelector('[role=alert]') as HTMLElement;
  byId('key-field').hidden = (await fetch('v1/conversations?limit=1')).ok;
  dialog.onclose = () => dialog.showModal();
  dialog.showModal();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const fields = new FormData(form);
      try {
        resolve(await issue(String(fields.get('staff')).trim(), String(fields.get('key')).trim()));
        refusal.textContent = '';
        form.reset();
        dialog.onclose = null;
        dialog.close();
      } catch (error) {
        const isKey = error instanceof Problem && [401, 403].includes(error.status);
        refusal.textContent = isKey ? 'That is not the operator key.' : (error as Error).message;
      }
    };
  });
}

async function issue(name: string, key: string): Promise<Staff> {
  const response = await fetch('v1/sessions', {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ staff: name, ttl: '12h' }),
  });
  if (!response.ok) throw await problemIn(response);
  return { token: (await response.json()).token, name };
}
