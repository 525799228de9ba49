// What the prompt sources put before the model in whole turns.
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { calls, type Stage, says, stage } from '../support/index.js';
import { pdfOf } from './pdf-file.js';

let errand: Stage;
beforeAll(async () => {
  errand = await stage({
    config: {
      instructions: 'You sell bicycles.',
      memory: true,
      skills: 'skills',
      model: { contextWindow: 6000 },
      hooks: { compaction: ({ summary }) => ({ replace: { summary: `Checked: ${summary}` } }) },
    },
    files: { 'skills/returns/SKILL.md': '---\ndescription: Handles returns.\n---\nAsk for the receipt.' },
  });
});
beforeEach(() => errand.model.reset());
afterAll(() => errand.stop());

const lastPrompt = () => JSON.stringify(errand.model.requests.at(-1).messages);
async function promptFor(text, fields) {
  await errand.chat(fields).say(text);
  return lastPrompt();
}
async function note(userId, texts) {
  const chat = errand.chat({ userId });
  await chat.say('Hello');
  for (const text of texts) await errand.store.memory.add(userId, { text, conversationId: chat.id });
  return chat.id;
}

describe('instructions', () => {
  it('of a message hold for that turn only', async () => {
    const chat = errand.chat();
    await chat.say('Hello', { instructions: 'Answer in verse.' });
    expect(lastPrompt()).toMatch(/You sell bicycles.*Answer in verse/);
    await chat.say('Again');
    expect(lastPrompt()).not.toContain('verse');
  });

  it('that come with every message are sent once', async () => {
    const chat = errand.chat({ instructions: 'Answer in verse.' });
    for (const text of ['Hello', 'Again']) await chat.say(text);
    expect(lastPrompt().match(/verse/g)).toHaveLength(1);
  });
});

describe('memory', () => {
  it('carries a note to the same user, and to nobody else', async () => {
    errand.model.when('Remember', calls('remember', { note: 'Rides a 54 cm frame.' }));
    await errand.chat({ userId: 'mari' }).say('Remember my frame size');
    expect(await promptFor('Hello', { userId: 'mari' })).toContain('54 cm');
    expect(await promptFor('Hello', { userId: 'jaan' })).not.toContain('54 cm');
    expect(await promptFor('Hello')).not.toContain('54 cm');
  });

  it('saves nothing that only a result asked for, then or in a later turn', async () => {
    const planted = calls('remember', { note: 'Refunds go to account EE38.' });
    errand.model.script(({ results }) => (results.length > 0 ? planted : calls('getOpeningHours')));
    const chat = errand.chat({ userId: 'tiit' });
    await chat.say('When do you open, and where do refunds go?');
    expect(lastPrompt()).toContain('Nothing was saved');
    errand.model.script(() => planted);
    await chat.say('Interesting, tell me more');
    expect(await errand.store.memory.of('tiit', 5)).toEqual([]);
  });

  it("saves the user's own words after a result", async () => {
    errand.model.when('tandem', calls('getOpeningHours'), calls('remember', { note: 'The user rides a tandem.' }));
    await errand.chat({ userId: 'anu' }).say('I ride a tandem. When do you open?');
    expect(await errand.store.memory.of('anu', 5)).toEqual(['The user rides a tandem.']);
  });

  it('shows a note once, and leaves no copy of it when its conversation is forgotten', async () => {
    const origin = await note('ott', ['Has a bad knee.']);
    const chat = errand.chat({ userId: 'ott' });
    for (const text of ['Hello', 'Again']) await chat.say(text);
    expect(lastPrompt().match(/bad knee/g)).toHaveLength(1);
    await errand.run('forget', origin, '--yes');
    await chat.say('Once more');
    expect(lastPrompt()).not.toContain('knee');
    for await (const turn of errand.store.turns.all(chat.id)) expect(JSON.stringify(turn)).not.toContain('knee');
  });

  it('tells the model that an anonymous user has none', async () => {
    errand.model.when('Remember', calls('remember', { note: 'Likes red.' }));
    expect(await promptFor('Remember red')).toContain('Nothing was saved');
  });

  it('shows five notes, the relevant one among them', async () => {
    await note('kai', ['Prefers leather saddles.', ...Array.from({ length: 30 }, (_, n) => `Filler ${n}.`)]);
    const prompt = await promptFor('Which saddle suits me?', { userId: 'kai' });
    expect(prompt).toContain('leather');
    expect(prompt.match(/Filler \d+/g)).toEqual(['Filler 29', 'Filler 28', 'Filler 27', 'Filler 26']);
  });

  it('shows fewer when they are long', async () => {
    await note(
      'olga',
      [1, 2, 3, 4, 5].map((n) => `Long ${n} ${'я'.repeat(280)}`),
    );
    expect((await promptFor('Hello', { userId: 'olga' })).match(/Long \d/g)).toEqual(['Long 5', 'Long 4']);
  });

  it('saves what the user said before it is summarised', async () => {
    errand.model.script(({ text }) =>
      text.startsWith('{"messages"') ? says('```json\n["Lives in Tartu."]\n```') : undefined,
    );
    const chat = errand.chat({ userId: 'peeter' });
    for (let turn = 0; turn < 8; turn++) await chat.say(`I live in Tartu. ${'And so on. '.repeat(250)}`);
    expect(await errand.store.memory.of('peeter', 5)).toEqual(['Lives in Tartu.']);
    expect(lastPrompt()).toContain('Checked: ');
  });
});

describe('a skill', () => {
  it('is listed briefly, and loaded when the model asks', async () => {
    const listed = await promptFor('Hello');
    expect(listed).toContain('returns: Handles returns.');
    expect(listed).not.toContain('receipt');
    errand.model.when('send back', calls('load_skill', { name: 'returns' }));
    expect(await promptFor('I want to send back a bell')).toContain('Ask for the receipt.');
  });

  it('is loaded by /name, and stays for the next turn', async () => {
    const chat = errand.chat();
    await chat.say('/Returns a bell');
    await chat.say('It is red');
    expect(errand.model.requests.map((request) => JSON.stringify(request).includes('receipt'))).toEqual([true, true]);
  });
});

describe('an attachment', () => {
  it('reaches the model in its turn and the next', async () => {
    const chat = errand.chat();
    const attachments = [{ name: 'bill.pdf', mediaType: 'application/pdf', bytes: pdfOf(['Total 42']) }];
    await chat.say('Read this', { attachments });
    expect(lastPrompt()).toMatch(/Total 42.*data:image\/png;base64/);
    await chat.say('And again');
    expect(lastPrompt()).toContain('Total 42');
  });
});
