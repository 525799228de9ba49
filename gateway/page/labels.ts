// The widget's own words, in the languages that Errand's replies have built in.
const en = {
  chat: 'Chat',
  open: 'Open chat',
  close: 'Close chat',
  greeting: 'What can I do for you?',
  message: 'Message',
  placeholder: 'Write a message',
  send: 'Send',
  stop: 'Stop',
  attach: 'Attach a file',
  remove: 'Remove {name}',
  you: 'You',
  working: 'Working',
  reasoning: 'Reasoning',
  confirmation: 'Confirmation',
  confirm: 'Confirm',
  decline: 'Decline',
  approver: 'Waiting for approval',
  running: 'In progress',
  human: 'A person will answer you',
  unsent: 'Not sent',
  retry: 'Try again',
  offline: 'Reconnecting…',
  unreachable: 'The chat cannot be reached.',
  signedOut: 'Sign in to use the chat.',
  refused: 'That could not be sent.',
  lapsed: 'That is no longer waiting for your answer.',
  tooFast: 'Too many messages. Please wait a moment.',
  busy: 'Many people are writing just now. Your message will be sent in a moment.',
  tooLong: 'The message is too long.',
  tooLarge: '{name} was not attached. A message can hold {count} files, {size} in all.',
  unreadable: '{name} cannot be read.',
};

export type Labels = typeof en;

const et: Labels = {
  chat: 'Vestlus',
  open: 'Ava vestlus',
  close: 'Sulge vestlus',
  greeting: 'Kuidas saan aidata?',
  message: 'Sõnum',
  placeholder: 'Kirjutage sõnum',
  send: 'Saada',
  stop: 'Peata',
  attach: 'Lisa fail',
  remove: 'Eemalda {name}',
  you: 'Teie',
  working: 'Töötan',
  reasoning: 'Arutluskäik',
  confirmation: 'Kinnitus',
  confirm: 'Kinnita',
  decline: 'Loobu',
  approver: 'Ootab heakskiitu',
  running: 'Pooleli',
  human: 'Teile vastab inimene',
  unsent: 'Saatmata',
  retry: 'Proovi uuesti',
  offline: 'Taastan ühendust…',
  unreachable: 'Vestlusega ei saa ühendust.',
  signedOut: 'Vestlemiseks logige sisse.',
  refused: 'Seda ei õnnestunud saata.',
  lapsed: 'See ei oota enam teie vastust.',
  tooFast: 'Liiga palju sõnumeid. Palun oodake veidi.',
  busy: 'Praegu kirjutab palju inimesi. Teie sõnum saadetakse hetke pärast.',
  tooLong: 'Sõnum on liiga pikk.',
  tooLarge: 'Faili {name} ei lisatud. Sõnumisse mahub {count} faili, kokku {size}.',
  unreadable: 'Faili {name} ei saa lugeda.',
};

const ru: Labels = {
  chat: 'Чат',
  open: 'Открыть чат',
  close: 'Закрыть чат',
  greeting: 'Чем могу помочь?',
  message: 'Сообщение',
  placeholder: 'Напишите сообщение',
  send: 'Отправить',
  stop: 'Остановить',
  attach: 'Прикрепить файл',
  remove: 'Убрать {name}',
  you: 'Вы',
  working: 'Работаю',
  reasoning: 'Рассуждение',
  confirmation: 'Подтверждение',
  confirm: 'Подтвердить',
  decline: 'Отказаться',
  approver: 'Ожидает одобрения',
  running: 'Выполняется',
  human: 'Вам ответит сотрудник',
  unsent: 'Не отправлено',
  retry: 'Повторить',
  offline: 'Восстанавливаю связь…',
  unreachable: 'Нет связи с чатом.',
  signedOut: 'Войдите, чтобы пользоваться чатом.',
  refused: 'Не удалось отправить.',
  lapsed: 'Это больше не ждёт вашего ответа.',
  tooFast: 'Слишком много сообщений. Подождите немного.',
  busy: 'Сейчас пишет много людей. Ваше сообщение скоро будет отправлено.',
  tooLong: 'Сообщение слишком длинное.',
  tooLarge: 'Файл {name} не прикреплён. В сообщении может быть {count} файлов, всего {size}.',
  unreadable: 'Не удаётся прочитать файл {name}.',
};

const BUILT_IN: Record<string, Labels> = { en, et, ru };

/** `custom` holds a site's own labels by language. `language` in the result is the one that the labels are in. */
export function labelsIn(tag: string, custom: Record<string, Partial<Labels>> = {}) {
  const [primary = ''] = tag.toLowerCase().split('-');
  const language = primary in BUILT_IN || primary in custom ? primary : 'en';
  return { language, labels: { ...en, ...BUILT_IN[language], ...custom[language] } };
}

export const withValues = (label: string, values: Record<string, string | number>) =>
  label.replace(/\{(\w+)\}/g, (hole, name: string) => String(values[name] ?? hole));
