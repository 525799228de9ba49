import { expect, it } from 'vitest';
import { problemIn } from '../../gateway/page/widget/api.js';
import { problemOf } from '../../gateway/page/widget/chat.js';
import { Problem, problemResponse } from '../../gateway/problem.js';

it.each([
  ['nothing_waits', 'lapsed'],
  ['assistant_removed', 'refused'],
  ['other_assistant', 'refused'],
  ['rate_limited', 'tooFast'],
  ['unavailable', 'unreachable'],
])('words the problem %s as %s', async (code, label) => {
  expect(problemOf(await problemIn(problemResponse(new Problem(code, 'Why.'))))).toEqual({ label, detail: 'Why.' });
});
