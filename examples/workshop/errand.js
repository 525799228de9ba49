// The configuration as code, because it has a model only if the environment names one. YAML takes the same keys.
import { SUGGESTED_MODEL } from 'errand';

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = SUGGESTED_MODEL, WORKSHOP_URL } = process.env;

/** @type {import('errand').ConfigInput} */
export default {
  instructions: 'You help the customers of a bicycle workshop. Be brief and friendly.',
  model: OPENAI_API_KEY || OPENAI_BASE_URL ? { name: OPENAI_MODEL } : undefined,
  tools: [{ openapi: './openapi.yaml', baseUrl: WORKSHOP_URL ?? 'http://127.0.0.1:8081' }],
  wording: { en: { phrases: { ask: 'What is the {question}?' } } },
  overrides: {
    trackRepair: {
      template: 'Ticket {{ result.ticket }} ({{ result.service }}, €{{ result.euros }}) is {{ result.status }}.',
      cacheTtl: '1m',
    },
    listPrices: {
      template: 'Our prices:{% for item in result %}\n- {{ item.service }}: €{{ item.euros }}{% endfor %}',
    },
    getOpeningHours: {
      template: 'We are open every day from {{ result.opens }} to {{ result.closes }}, at {{ result.address }}.',
    },
    findFreeTimes: {
      template:
        '{% if result.times.size > 0 %}Free on {{ result.date }}: {{ result.times | join: ", " }}.' +
        '{% else %}Sorry, {{ result.date }} is full.{% endif %}',
    },
    bookVisit: {
      template: 'Booked for {{ result.date }} at {{ result.time }}. Your ticket is {{ result.ticket }}.',
      // The API honours Idempotency-Key, so Errand may send a booking again after a timeout.
      idempotent: true,
    },
    cancelBooking: { template: 'Booking {{ result.ticket }} is cancelled.' },
  },
};
