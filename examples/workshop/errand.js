// The configuration as code, because it has a model only if the environment names one. YAML takes the same keys.
import { SUGGESTED_MODEL } from 'errand';
import { examples } from './examples.js';
import { PAST_DAY, templates, wording } from './words.js';

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = SUGGESTED_MODEL, WORKSHOP_URL } = process.env;

const wordsFor = (tool) => ({ examples: examples[tool], template: templates[tool] });

/** @type {import('errand').ConfigInput} */
export default {
  instructions: 'You help the customers of a bicycle workshop. Be brief and friendly.',
  model: OPENAI_API_KEY || OPENAI_BASE_URL ? { name: OPENAI_MODEL } : undefined,
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  tools: [{ openapi: './openapi.yaml', baseUrl: WORKSHOP_URL ?? 'http://127.0.0.1:8081' }],
  wording,
  overrides: {
    trackRepair: { ...wordsFor('trackRepair'), cacheTtl: '1m' },
    listPrices: wordsFor('listPrices'),
    getOpeningHours: wordsFor('getOpeningHours'),
    findFreeTimes: wordsFor('findFreeTimes'),
    bookVisit: {
      ...wordsFor('bookVisit'),
      choices: { time: "$read('findFreeTimes', {'date': args.date}).times" },
      // The API honours Idempotency-Key, so Errand may send a booking again after a timeout.
      idempotent: true,
    },
    cancelBooking: wordsFor('cancelBooking'),
  },
  policy: [
    {
      tools: ['bookVisit', 'findFreeTimes'],
      // Swedish writes a day as ISO 8601 does.
      require: [{ that: ({ args, now }) => args.date >= new Date(now).toLocaleDateString('sv'), else: PAST_DAY }],
    },
  ],
};
