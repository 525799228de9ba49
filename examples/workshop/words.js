// The workshop's words in English, Estonian and Russian.

export const PAST_DAY = 'That day has passed. Please choose today or a later day.';

/** No one tool moves a booking. As examples of two, these get buttons for both. */
const MOVING = [
  'Can I move my booking to another day?',
  'Change my appointment',
  'Reschedule',
  'Move it to Friday',
  "Friday doesn't work for me",
  'Soovin aega muuta',
  'Перенести запись',
];

/** Things that customers say for each tool. With no model, the rules go by these. */
export const examples = {
  bookVisit: [
    ...MOVING,
    ...['Book', 'An appointment, please', 'I want to make a reservation', 'Can I get a tune-up on Friday?'],
    ...['Can you do a wash tomorrow?', 'I need my brakes fixed', 'Could I get my brakes checked?', 'I need a service'],
    ...['Can you fix my bike?', 'My bike needs servicing', 'The brakes need replacing', 'Can you sort my bike out?'],
    ...['My bicycle makes a strange sound', 'The front brakes rub', 'The rear wheel is bent', 'I have got a flat'],
    ...['I need new brake pads', 'Do you fix punctures?', 'Reserve a slot for Friday', 'The gears do not shift'],
    ...['Kett tuleb maha', 'Käigud ei vahetu', 'Скрипят тормоза', 'Слетает цепь', 'Когда можно приехать?'],
    ...['Kas saab homme pesu?', 'Mul on vaja pidureid parandada', 'Можно записаться?', 'Нужно заменить тормоза'],
    ...['I would like to book a tune-up', 'Book a wash for tomorrow', 'Can I come on Friday?'],
    ...['Can I bring my bike in tomorrow at 10:30?', 'I need an appointment', 'Make a booking'],
    ...['I want to schedule a repair', 'I need a tune-up', 'I have a flat tyre', 'My bike has a puncture'],
    ...['My bike needs a wash', 'Can you fix my brakes?', 'Can you repair my bike?'],
    ...['Could you look at my bike?', 'My bike is broken', "My brakes don't work", 'My brakes are squeaking'],
    ...['The chain keeps falling off', 'Something is wrong with my gears', 'My wheel is making a noise'],
    ...['Can you fit me in on Friday?', 'I want to drop my bike off', 'Sign me up for Friday'],
    ...[
      'Get my bike ready for winter',
      'The saddle is loose',
      'The seat is stuck',
      'A pedal fell off',
      'A spoke has snapped',
    ],
    ...['The handlebars wobble', 'My lights stopped working', 'The cable is worn', 'My bike is dirty'],
    ...[
      'Ratas kolksub',
      'Mu ratas teeb häält',
      'Ratas ei sõida',
      'Ratas on must',
      'Sadul logiseb',
      'Pedaal on katki',
      'Kodar läks pooleks',
      'Rehv on tühi',
      'Ketti on vaja vahetada',
    ],
    ...[
      'Нужно заменить камеру',
      'Не работает переключатель скоростей',
      'Сломалась педаль',
      'Порвался тросик',
      'Почините велик',
    ],
    ...['Soovin broneerida pesu', 'Tahan aega broneerida', 'Pange mind homseks kirja', 'Soovin aja kinni panna'],
    ...['Kas ma saan homme tulla?', 'Tahaksin ratta remonti tuua', 'Mul on rehv katki', 'Mu jalgratas on katki'],
    ...['Ratas vajab hooldust', 'Pidurid ei tööta', 'Kas saate mu ratta ära parandada?'],
    ...['Хочу записаться на мойку', 'Запишите меня на завтра', 'Можно прийти в пятницу?'],
    ...['Хочу привезти велосипед в ремонт', 'У меня прокол', 'У меня спустило колесо', 'Велосипед сломался'],
    ...['Нужно починить велосипед', 'Нужно отремонтировать тормоза', 'Тормоза не работают', 'Мне нужна мойка'],
  ],
  findFreeTimes: [
    ...['Any slots tomorrow?', 'Are you free on Friday?', 'Kas täna on aega?'],
    ...['Which times are free tomorrow?', 'What times do you have on Friday?', 'Do you have any free slots?'],
    ...['Is there anything available tomorrow?', 'Is Friday free?', 'When is your next free time?'],
    ...['What is your availability?', 'Are you busy tomorrow?'],
    ...['Millised ajad on homme vabad?', 'Kas reedel on vaba aega?', 'Millal on vabu aegu?'],
    ...['Какое время свободно завтра?', 'Есть свободное время в пятницу?', 'Когда есть свободные места?'],
    ...['Есть окно на завтра?', 'Any openings on Friday?', 'What is your earliest slot?', 'How soon can you take it?'],
  ],
  listPrices: [
    ...['How much?', 'Is it free of charge?', 'Is it free?', 'Which services do you have?', 'Сколько за мойку?'],
    ...['Kas pesu on kallis?', 'Mis on teie hinnad?', 'What are your rates?', 'What is the price of new brakes?'],
    ...['How much is a tune-up?', 'How much are the brakes?', 'How much to fix a puncture?'],
    ...['How much does it cost?', 'What does a wash cost?', 'What do you charge?'],
    ...['What do you charge for a repair?', 'What are your prices?', 'Price of a tune-up'],
    ...['Is a wash expensive?', 'Is it cheap?', 'What would I pay?'],
    ...['What services do you offer?', 'Can I get a quote?', 'Can I have an estimate for new brakes?'],
    ...['Kui palju maksab pesu?', 'Mis remont maksab?', 'Palju see maksma läheb?', 'Mis on hoolduse hind?'],
    ...['Näita hindu', 'Mis hinnad teil on?', 'Hinnakiri', 'Milliseid teenuseid te pakute?'],
    ...['Сколько стоит мойка?', 'Сколько стоит ремонт?', 'Сколько это будет стоить?', 'Почём мойка?'],
    ...['Какие у вас цены?', 'Стоимость услуг', 'Прайс', 'Это дорого?'],
  ],
  getOpeningHours: [
    ...[
      'What is your location?',
      'Где вы?',
      'Как вас найти?',
      'Are you closed on Monday?',
      'What street are you on?',
      'How can I get there?',
    ],
    ...['When are you open?', 'What are your opening hours?', 'Are you open on Sunday?'],
    ...['What time do you close?', 'When do you shut?', 'How late are you open today?', 'Where are you?'],
    ...['Where is the workshop?', 'Where are you located?', 'What is your address?', 'How do I find you?'],
    ...['How do I get to the shop?', 'Directions'],
    ...['Millal te avatud olete?', 'Mis kellani te lahti olete?', 'Lahtiolekuajad', 'Mis kell te kinni panete?'],
    ...['Kus te asute?', 'Kus töökoda on?', 'Mis on teie aadress?'],
    ...['Когда вы работаете?', 'До скольки вы открыты?', 'Во сколько вы закрываетесь?', 'Часы работы'],
    ...['Какой у вас график?', 'Где вы находитесь?', 'Где мастерская?', 'Какой у вас адрес?'],
    'Как до вас добраться?',
  ],
  trackRepair: [
    ...['I dropped my bike off yesterday', 'I left my bike with you', 'Any progress?', 'Kas ratas on korras?'],
    ...['Has my bike been repaired?', 'Is my bicycle ready for pickup?', 'What is happening with R-1042?'],
    ...['Is my bike ready?', 'Is repair R-1042 ready?', 'Is it done yet?', 'Have you finished my bike?'],
    ...['Is my bike fixed yet?', 'When will my bike be ready?', 'When can I collect my bike?'],
    ...['Can I pick it up?', 'What is the status of R-1042?', 'Any news on my repair?', 'Any update?'],
    ...['How is my repair going?', 'Where is my bike?', 'Check my booking', 'When is my appointment?'],
    ...['Kas mu ratas on valmis?', 'Millal mu jalgratas valmis saab?', 'Kuidas remondiga läheb?'],
    ...['Mis seisus on R-1042?', 'Kas võin rattale järele tulla?', 'Millal ratta kätte saan?'],
    ...['Мой велосипед готов?', 'Когда будет готов велосипед?', 'Какой статус заказа R-1042?'],
    ...['Как там мой ремонт?', 'Когда можно забрать велосипед?', 'Что с моим велосипедом?'],
    ...[
      'Did you fix it?',
      'How is it coming along?',
      'Kas töö on tehtud?',
      'Kui kaugel remont on?',
      'Велик уже починили?',
    ],
  ],
  cancelBooking: [
    ...MOVING,
    ...['Remove my booking', 'I no longer need it', 'Ma ei tule', 'Loobun broneeringust', 'Я не приду'],
    ...['Cancel my booking', 'Cancel it', 'Cancel R-1042', 'I want to cancel my appointment'],
    ...['Call off my visit', 'Delete my reservation', "I can't come", "I can't make it tomorrow"],
    "I don't need the appointment any more",
    ...['Tühista broneering', 'Tühista see', 'Soovin oma aja tühistada', 'Palun tühistage R-1042'],
    ...['Loobun ajast', 'Ma ei saa tulla'],
    ...['Отменить запись', 'Отмените её', 'Отмените R-1042', 'Хочу отменить бронь', 'Удалите мою запись'],
    ...['Я не смогу прийти', 'Не получается прийти', 'Ma ei jõua tulla', "I won't be able to come"],
  ],
};

export const wording = {
  en: {
    phrases: { ask: 'What is the {question}?' },
    values: {
      'tune-up': ['tune-up', 'tuneup', 'check-up', 'maintenance'],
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
      'tune-up': ['hooldus', 'hooldada'],
      puncture: ['rehviparandus', 'rehv', 'kumm'],
      brakes: ['pidurid', 'pidur'],
      wash: ['pesu', 'pesta'],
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
      brakes: ['тормоза'],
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
