import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { createChecks } from '../../activities/checks/index.js';
import { causeOf } from '../../activities/checks/team-code.js';
import { checkModels } from '../../activities/models/check-models.js';
import { parseConfig } from '../../support/load-config.js';
import { contentOf, fails, respond, says, serve, startModel } from '../support/index.js';

const context = { conversationId: 'c1', messageId: 'm1', context: {}, signal: new AbortController().signal };
const checksOf = (config) => createChecks(parseConfig(config, '.'), checkModels);
const run = (guardrails, text, more = {}) =>
  checksOf({ guardrails: { output: [guardrails].flat() }, ...more }).run('output', text, context);
const blocks = async (guardrail, text, more) => (await run(guardrail, text, more)).blocked;

const model = await startModel();
const received = [];
let answer = (response) => respond(response, 404);
const service = await serve((request, response, body) => {
  received.push({ path: request.url, headers: request.headers, body: JSON.parse(body) });
  answer(response);
});
beforeEach(() => {
  model.reset();
  received.length = 0;
});
afterAll(() => Promise.all([model.stop(), service.stop()]));

describe('a pattern', () => {
  it.each(['a FORBIDDEN Topic', 'for\u200bbidden topic', 'ｆｏｒｂｉｄｄｅｎ topic', 'forbidden\n  topic'])(
    'blocks %j, and does not repeat it',
    async (text) => {
      const verdict = await run({ deny: 'forbidden topic' }, text);
      expect(verdict).toEqual({ blocked: true, reason: 'Blocked by "guardrails.output[0]".' });
    },
  );

  it('passes other text unchanged', async () => {
    expect(await run({ deny: 'forbidden' }, ' ｆｉｎｅ ')).toEqual({ blocked: false, value: ' ｆｉｎｅ ' });
  });

  it('takes everyday escapes, Unicode classes and the line end of a YAML block', async () => {
    expect(await blocks({ deny: 'CODE\\-\\d+' }, 'code-12')).toBe(true);
    expect(await blocks({ deny: '^\\p{Script=Cyrillic}+$' }, 'Пароль')).toBe(true);
    expect(await blocks({ deny: 'secret\n' }, 'a secret')).toBe(true);
  });

  it('is stopped when it backtracks without end, and works afterwards', async () => {
    const checks = checksOf({ guardrails: { input: [{ deny: '^(a+)+$' }] } });
    expect(await checks.run('input', `${'a'.repeat(60)}!`, context)).toMatchObject({ reason: /failed/, blocked: true });
    expect((await checks.run('input', 'hello', context)).blocked).toBe(false);
  });
});

describe('a URL', () => {
  const url = `${service.url}/check`;

  it.each([true, false])('is sent the text and obeyed when it answers %s', async (allow) => {
    answer = (response) => respond(response, 200, { allow });
    expect(await blocks({ url, headers: { 'X-Key': 'k' } }, 'Tere')).toBe(!allow);
    expect(received).toMatchObject([{ body: { text: 'Tere' }, headers: { 'x-key': 'k' } }]);
  });

  it.each([
    ['an error', (response) => respond(response, 500, { allow: true })],
    ['no JSON', (response) => respond(response, 200, 'fine')],
    ['a string', (response) => respond(response, 200, { allow: 'false' })],
    ['a redirect', (response) => respond(response, 307, {}, { location: '/other' })],
    ['nothing', () => {}],
  ])('blocks when it answers %s, unless set to pass', async (_, given) => {
    answer = given;
    expect(await blocks({ url, timeout: '200ms' }, 'Tere')).toBe(true);
    expect(await blocks({ url, timeout: '200ms', onError: 'pass' }, 'Tere')).toBe(false);
  });
});

describe('moderation', () => {
  it.each([true, false])("asks the main model's provider, which flags: %s", async (flagged) => {
    answer = (response) => respond(response, 200, { results: [{ flagged }] });
    expect(await blocks({ moderation: true }, 'Tere', { model: { name: 'm', baseUrl: service.url } })).toBe(flagged);
    expect(received).toMatchObject([
      { path: '/moderations', body: { input: 'Tere', model: 'omni-moderation-latest' } },
    ]);
  });
});

describe('a judge', () => {
  const main = { model: { name: 'main', baseUrl: model.baseUrl } };

  it.each([
    [says('ALLOW'), false],
    [says('**Allow.**'), false],
    [says('BLOCK: it says "stock tip"'), true],
    [says('Allow? No: BLOCK'), true],
    [says('I cannot allow this'), true],
    [fails(500), true],
  ])('answering %j blocks: %s', async (move, blocked) => {
    model.next(move);
    const verdict = await run({ judge: 'No investment advice.' }, 'A stock tip', main);
    expect(verdict.blocked).toBe(blocked);
    expect(verdict.reason ?? '').not.toContain('stock');
  });

  it('sees the policy apart from the text, on the main server, and is metered', async () => {
    model.next(says('ALLOW'));
    const metered = [];
    const checks = checksOf({ ...main, guardrails: { output: [{ judge: 'Be kind.', model: { name: 'small' } }] } });
    await checks.run('output', 'Hello', { ...context, meter: (usage) => metered.push(usage) });
    expect(model.requests[0].model).toBe('small');
    expect(model.requests[0].messages.map(contentOf)).toEqual([
      expect.stringContaining('Be kind.'),
      '{"text":"Hello"}',
    ]);
    expect(metered).toMatchObject([{ modelCalls: 1 }]);
  });
});

describe('a function', () => {
  it('sees what earlier guardrails left, and a block ends the list', async () => {
    const seen = [];
    const spy = { check: (text) => void seen.push(text) };
    const list = [{ redact: ['email'] }, spy, { check: () => ({ block: 'No.' }) }, spy];
    expect(await run(list, 'a@example.com')).toEqual({ blocked: true, reason: 'No.', stated: true });
    expect(seen).toEqual(['[email]']);
  });

  it.each([
    ['throws', (text) => JSON.parse(text)],
    ['hangs', () => new Promise(() => {})],
    ['returns bare text', (text) => text],
    ['replaces text with a number', () => ({ replace: 1 })],
  ])('blocks if it %s', async (_, check) => {
    const verdict = await run({ name: 'mine', check, timeout: '20ms' }, 'private words');
    expect(verdict).toEqual({ blocked: true, reason: 'The check "mine" failed.' });
  });

  it('has its error logged without the message', () => {
    expect(causeOf(new TypeError('private\n    at words'))).toMatch(/^TypeError at .*guardrails\.test/);
  });

  it('does not pass for having been interrupted', async () => {
    const checks = checksOf({ guardrails: { output: [{ check: () => new Promise(() => {}), onError: 'pass' }] } });
    const verdict = await checks.run('output', 'text', { ...context, signal: AbortSignal.timeout(10) });
    expect(verdict.blocked).toBe(true);
  });
});

describe('the configuration', () => {
  it('puts checks that ask a service beside the model call', () => {
    const pointsOf = (guardrail) =>
      ['input', 'slowInput', 'output'].filter(checksOf({ guardrails: { input: [guardrail] } }).has);
    expect(pointsOf({ deny: 'x' })).toEqual(['input']);
    expect(pointsOf({ url: service.url })).toEqual(['slowInput']);
  });

  it.each([
    [{ deny: '(open' }, /output\[0\]\.deny: is not a regular expression: Unterminated group/],
    [{ deny: 'a', url: 'http://127.0.0.1/' }, /exactly one of/],
    [{ denny: 'a' }, /Did you mean "deny"/],
    [{ redact: ['ssn'] }, /email/],
    [{ check: 'text' }, /must be a function/],
    [{ judge: 'Be kind.' }, /needs a model/],
  ])('refuses %j at start-up', (guardrail, message) => expect(() => run(guardrail, '')).toThrow(message));

  it('refuses an unknown hook', () => {
    expect(() => checksOf({ hooks: { beforeCal() {} } })).toThrow(/beforeCal: unknown key. Did you mean "beforeCall"/);
  });
});
