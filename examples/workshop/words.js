// The workshop's labels and templates in English, Estonian and Russian.

export const PAST_DAY = 'That day has passed. Please choose today or a later day.';

export const wording = {
  en: {
    phrases: { ask: 'What is the {question}?' },
    values: {
      'tune-up': ['tune-up', 'tuneup', 'check-up', 'maintenance', 'full service', 'general service'],
      puncture: ['puncture', 'flat tyre', 'flat tire', 'flat', 'tyre', 'tire', 'inner tube'],
      brakes: ['brakes'],
      wash: ['wash', 'clean'],
    },
  },
  et: {
    labels: {
      ...{ service: 'Teenus', date: 'Päev', time: 'Kellaaeg', ticket: 'Tellimuse number' },
      ...{ bookVisit: 'Broneeri aeg', cancelBooking: 'Tühista broneering', findFreeTimes: 'Näita vabu aegu' },
      ...{
        trackRepair: 'Vaata remondi seisu',
        listPrices: 'Näita hindu',
        getOpeningHours: 'Lahtiolekuajad ja aadress',
      },
    },
    values: {
      'tune-up': ['hooldus', 'hooldada', 'rattahooldus'],
      puncture: ['rehviparandus', 'rehv', 'kumm', 'esirehv', 'tagarehv', 'sisekumm'],
      brakes: ['pidurid', 'pidur', 'esipidur', 'tagapidur'],
      wash: ['pesu', 'pesta', 'rattapesu'],
    },
    reasons: { [PAST_DAY]: 'See päev on möödas. Palun valige tänane või hilisem päev.' },
  },
  ru: {
    labels: {
      ...{ service: 'Услуга', date: 'Дата', time: 'Время', ticket: 'Номер заказа' },
      ...{ bookVisit: 'Записаться', cancelBooking: 'Отменить запись', findFreeTimes: 'Показать свободное время' },
      ...{ trackRepair: 'Узнать статус ремонта', listPrices: 'Показать цены', getOpeningHours: 'Часы работы и адрес' },
    },
    values: {
      'tune-up': ['техобслуживание', 'обслуживание', 'настройка'],
      puncture: ['прокол', 'проколол', 'проколол колесо', 'шина', 'спустило колесо', 'пробил колесо'],
      brakes: ['тормоза', 'колодки'],
      wash: ['мойка', 'помыть'],
    },
    reasons: { [PAST_DAY]: 'Этот день уже прошёл. Выберите сегодняшний или более поздний.' },
  },
};

const STATUSES = {
  et: {
    booked: 'broneeritud',
    cancelled: 'tühistatud',
    'waiting for new pads': 'ootab uusi klotse',
    'ready to collect': 'valmis',
  },
  ru: {
    booked: 'запись принята',
    cancelled: 'отменён',
    'waiting for new pads': 'ждёт новых колодок',
    'ready to collect': 'готов',
  },
};

/** Liquid that shows one of the API's English words in `language`. */
function translated(variable, language) {
  const services = Object.entries(wording[language].values).map(([value, [name]]) => [value, name]);
  const cases = [...services, ...Object.entries(STATUSES[language])].map(
    ([value, name]) => `{% when '${value}' %}${name}`,
  );
  return `{% case ${variable} %}${cases.join('')}{% else %}{{ ${variable} }}{% endcase %}`;
}

const prices = (service) => `{% for item in result %}\n- ${service}: €{{ item.euros }}{% endfor %}`;
const timesOr = (free, full) =>
  `{% if result.times.size > 0 %}${free}: {{ result.times | join: ", " }}.{% else %}${full}{% endif %}`;

export const templates = {
  trackRepair: {
    en: 'Ticket {{ result.ticket }} ({{ result.service }}, €{{ result.euros }}) is {{ result.status }}.',
    et: `Tellimus {{ result.ticket }} (${translated('result.service', 'et')}, €{{ result.euros }}): ${translated('result.status', 'et')}.`,
    ru: `Заказ {{ result.ticket }} (${translated('result.service', 'ru')}, €{{ result.euros }}): ${translated('result.status', 'ru')}.`,
  },
  listPrices: {
    en: `Our prices:${prices('{{ item.service }}')}`,
    et: `Meie hinnad:${prices(translated('item.service', 'et'))}`,
    ru: `Наши цены:${prices(translated('item.service', 'ru'))}`,
  },
  getOpeningHours: {
    en: 'We are open every day from {{ result.opens }} to {{ result.closes }}, at {{ result.address }}.',
    et: 'Oleme avatud iga päev {{ result.opens }}–{{ result.closes }}. Meie aadress on {{ result.address }}.',
    ru: 'Мы работаем каждый день с {{ result.opens }} до {{ result.closes }}. Наш адрес: {{ result.address }}.',
  },
  findFreeTimes: {
    en: timesOr('Free on {{ result.date }}', 'Sorry, {{ result.date }} is full.'),
    et: timesOr('Vabad ajad {{ result.date }}', 'Kahjuks ei ole {{ result.date }} vabu aegu.'),
    ru: timesOr('Свободное время на {{ result.date }}', 'К сожалению, на {{ result.date }} всё занято.'),
  },
  bookVisit: {
    en: 'Booked for {{ result.date }} at {{ result.time }}. Your ticket is {{ result.ticket }}.',
    et: 'Broneeritud: {{ result.date }} kell {{ result.time }}. Teie tellimuse number on {{ result.ticket }}.',
    ru: 'Вы записаны на {{ result.date }} в {{ result.time }}. Номер вашего заказа: {{ result.ticket }}.',
  },
  cancelBooking: {
    en: 'Booking {{ result.ticket }} is cancelled.',
    et: 'Broneering {{ result.ticket }} on tühistatud.',
    ru: 'Запись {{ result.ticket }} отменена.',
  },
};
