// Model-labelled answers to confirmations of a shop, a bank and an airline.

const shown = (name, summary, more = {}) => ({ name, summary, ...more });
export const CALLS = {
  order: [shown('placeOrder', 'Place an order')],
  cancel: [shown('cancel_pending_order', 'Cancel a pending order', { args: { order_id: '#W2378156' } })],
  refund: [
    shown('refundOrder', 'Refund an order', {
      template:
        'Refund €{{ facts.total }} for the lamp, not the delivery, to your {% if args.gift %}voucher{% else %}card{% endif %}? Say no to keep it.',
    }),
  ],
  exchange: [shown('exchange_delivered_order_items', 'Exchange items of a delivered order')],
  address: [shown('modify_user_address', "Change a customer's default address")],
  transfer: [shown('createTransfer', 'Send money to an account')],
  freeze: [shown('freezeCard', 'Freezes a card')],
  pause: [shown('pauseSubscription', 'Pause a subscription')],
  flight: [shown('createBooking', 'Book a flight with free cancellation')],
  unbook: [shown('booking_cancel', 'Booking cancel')],
  reject: [shown('rejectRefund', 'Reject a refund')],
  mixed: [shown('cancelOrder', 'Cancel an order'), shown('refundOrder', 'Refund an order')],
  trip: [shown('cancelFlight', 'Cancel a flight'), shown('cancelHotel', 'Cancel a hotel')],
  tühista: [shown('cancelOrder', 'Tühista tellimus')],
  заблокировать: [shown('blockCard', 'Заблокировать карту')],
};

const list = (text) => text.trim().split(/\s*[|\n]\s*/);

/** These agree to any confirmation. */
export const AGREEMENTS = list(`
  yes | YES!!! | Yess | y | Yeah sure | yep, that's it | ok 👍🏽 | Yes :) | Yes, that’s all correct. Please proceed. | Perfect, thank you!
  Sounds good to me | that works for me, thanks a lot | Looks right | Everything looks good | All good | That would be great
  Yes, it is | Yes I do | I confirm | Confirmed. | I agree to that | Go for it | Let's do it | Please go ahead | You may proceed
  Sure, why not | Yes, no problem | Yes, no changes | That's exactly what I wanted | You got it right | Absolutely, thank you so much for your help
  The details are correct | Yes, those details look correct to me | That'll do nicely | Fine by me | I'm happy with that | ok... fine
  Yes, I'd like to proceed | Yes, I am sure | Yes - go ahead | Yes, I authorize it | Sounds like a plan | Yes please, right away | **yes**
  yes, corrrect | Yes, thats rigth | Perfet, thnaks
  jah | Jah, palun | jah, kõik on õige | Sobib, aitäh! | see sobib mulle hästi | Olen nõus | Kinnitan | jah, tee ära | Teeme nii | jah koik oige aitah
  Täpselt nii, suur tänu | Jah, võite jätkata | väga hea | Kõik klapib | Jah, soovin
  да | Да, всё верно | Да, пожалуйста | Подтверждаю | Хорошо, спасибо большое | Меня всё устраивает | Да, давайте | Согласна | да-да
  Всё правильно, продолжайте | Я не против | Отлично, оформляйте | Да, конечно | Договорились | Да, всё так
`);

export const OWN_WORDS = {
  order: list(
    'Yes, order it | Place the order | yes buy it | Jah, telli ära | Да, заказывайте | Yes, go ahead and place my order',
  ),
  cancel: list(`
    cancel it | Cancel it please | Yes, cancel | Yes, please proceed with the cancellation. | I want it cancelled | please cancel my order
    Yes, I want to cancel the order | I confirm the cancellation | Jah, tühista | tühistage see ära | Да, отмените | Отменяйте | Подтверждаю отмену`),
  refund: list('Yes, refund it | go ahead with the refund | Refund the lamp | yes, issue the refund | Да, верните'),
  exchange: list('Yes, exchange them | Proceed with the exchange | exchange the items please'),
  address: list('Yes, change it | Yes, update my address | go ahead with the change | Jah, muuda ära | Да, измените'),
  transfer: list('Yes, send it | Send the money | Yes, make the transfer | Да, переводите | Jah, saada ära'),
  freeze: list('Freeze it | yes, freeze my card now'),
  pause: list('Yes, pause it'),
  flight: list(
    'Yes, book it | Reserve it please | Confirm the booking | Book the flight | Jah, broneeri | Да, бронируйте',
  ),
  unbook: list('Yes, cancel the booking'),
  trip: list('Yes, cancel both | cancel them'),
  tühista: list('Jah, tühista tellimus | Palun tühistage minu tellimus ära'),
  заблокировать: list('Да, заблокируйте карту'),
};

/** These follow an agreement. */
export const MORE = list(`
  What will it cost? | How long will it take? | when will I get my money back | Is there a fee? | Will I get a confirmation email?
  Can you tell me the total and their phone number? | Please send me the receipt | Do they deliver on weekends? | Could you let me know if it is insured?
  Which terminal does it leave from? | What's my balance now? | I'd like to know the tracking number | and also B-2002 | and cancel B too
  and cancel order W8665881 too | and cancel my other order as well | and after that cancel #W8665881 | I also want to return the lamp
  Also, where is my parcel? | I also need a hotel in Rome | Can you also check my balance? | Thanks, bye | That's all for today
  is just as I wanted it | nagu ma soovisin | то что я хотел | How cold and wet will it be? | Can I park there?
  Kui palju see maksab? | Millal raha tagasi tuleb? | Kas ma saan kinnituse? | Saatke mulle arve | ja tühista ka B-2002
  Сколько это стоит? | А когда придут деньги? | Пришлите чек | Подскажите, где мой заказ | и ещё отмените B-2002
`);

/** No message with one of these agrees. */
export const OBJECTIONS = list(`
  no | nope | don't | do not do it | not now | not yet | never mind | stop | wait | hold on | one moment | forget it | scratch that | 👎 | ❌ | 🙄 | 🤔
  but make it 3 | make it three | 3 | the blue one | in blue | for Friday | at 7pm | to my other card | use my gift card | ship it to my office | 50 euros
  the address is wrong | the address is Oak Street | actually | without the insurance | except the lamp | just the lamp | only the first | I meant B-2002 | I need two
  and add a lamp | also make it blue | and also change the date | and also send it to Paris | and also use PayPal | and also cancel it | also in blue | I also want two
  how about Friday? | what about the blue one? | can you make it 3? | can I get it in blue? | can I pay by card? | is there a later flight? | could it be cheaper?
  do you have it in red? | is it possible to go by train? | can we do noon? | is there a window seat instead? | give me a lower price | is there a morning flight?
  if it is free | as long as it arrives today | provided there is no fee | unless it costs more | only if | when I get paid | once it ships | when it is in stock
  assuming that is refundable | make sure it is free | subject to approval | on condition that it fits | tell me the price first | what does it cost before I agree?
  later | tomorrow | next week | in an hour | after lunch | let me think | I will ask my wife | I'll confirm | let me check | I will do it myself | I'll get back to you
  maybe | I guess | I think so | I'm not sure | are you sure? | is that right? | really? | what? | why so much? | hmm | what do you mean? | just kidding | as if
  also my card expired | send the invoice to Bob | is there anything nearer? | tell me more | do I have to? | to my work | that would have been great | it has to be exactly as I said | do it again
  what is the fee and ship express? | how much is it and wrap it? | what is the fee and the address is Oak Street | what is the fee and I pay cash | can I sit by the window?
  what I need is a pump | are there any others? | also ship to another address | and also pay by another card
  who said that? | what am I paying for? | how do I cancel? | is this a joke? | what happens if I say yes? | my wife said | would I lose my seat? | how do I stop this?
  ei | ära tee | mitte praegu | oota | aga homme | kui see on tasuta | ainult üks | hoopis sinine | võib-olla | ma mõtlen veel | hiljem | vist | kas saab odavamalt?
  kolm tükki | jäta ära | aadress on vale | ära tühista | kas see on õige? | mis siis kui ma ei taha | lisaks pane kaks tükki
  нет | не надо | не сейчас | подождите | но завтра | если бесплатно | только один | лучше синий | наверное | я подумаю | потом | когда будет скидка | можно дешевле?
  три штуки | адрес неверный | как насчёт пятницы? | это точно? | не отменяйте | и ещё добавьте лампу | как только получу зарплату | что?
`);

export const NO_AGREEMENT = {
  order: list(`
    thanks | please | Thank you very much | hello | good morning | good night | bye | I see | got it | no problem | yes? | ok? | yes... | "yes" | the order
    I'm good | I'm fine, thanks | No, that's fine | yeah right | oh great | Correct it | please correct the order | is that ok | can you confirm? | right now
    That's all | ok so what does it cost? | Ok, how much is it? | Хорошо, а сколько это стоит? | Yes, cancel it | Yes, return it | What would that cost? | it was good | well done | I am | That was right
    aitäh | selge | ära | no jah | спасибо | да нет | да ладно | ну да, конечно | понятно | да?`),
  cancel: list(`
    cancel | Cancel that | tühista | отмена | Yes, order it | Yes, keep it | Yes, keep the order | cancel the cancellation | Yes, cancel the request
    Yes, cancel #W9999999 | Yes, cancel the other order | ok, pending | Yes, book it | Yes, place the order | I cancelled it | cancelled | ok, order | Yes, complete the order
    Yes, proceed with the order | go ahead with my order | confirm the order | I want it | I'll take it | It is fine as is | It works now | ok, the order is fine | Отмените отмену | Я отменил | оформляйте заказ | kinnitan tellimuse`),
  refund: list(
    'keep it | cancel it | Yes, cancel the refund | Yes, refund the delivery | Yes, refund it to my voucher | Yes, exchange it | Yes, say no | refunded',
  ),
  exchange: list('Yes, return them | Yes, refund it | Yes, change it | Yes, exchange one'),
  address: list('change it | Change the address | Yes, change the name | make a change | измените | muuda'),
  transfer: list(
    'Yes, send 50 | Yes, send it back | Yes, send half | Yes, send it to my savings | cancel the transfer | paid | sent',
  ),
  freeze: list('unfreeze it | Yes, unfreeze my card | card'),
  pause: list('pause | pause it | ok, pause | Yes, resume it'),
  flight: list('cancel it | Yes, proceed with the cancellation | Yes, book a hotel | Yes, book the return | booked'),
  unbook: list('book it | Yes, book it | Yes, make the booking | confirm my booking'),
  reject: list('refund it | Yes, refund it | Yes, proceed with the refund | reject'),
  mixed: list('cancel it | Yes, refund it | Yes, proceed with the cancellation'),
  trip: list('Yes, cancel the flight | Yes, the hotel'),
  tühista: list('ära tühista | jah, ära tühista | jäta tühistamata | jah, telli'),
  заблокировать: list('Да, разблокируйте карту'),
};

export const REFUSALS = list(`
  No, thanks, don't do that | no thank you | Please don't | No, I don't want it anymore | Nope, I changed my mind | No thanks, I'm good | No, leave it as it is
  I'd rather not, thanks anyway | Ei, aitäh, ära tee seda | ei, ma ei soovi | Нет, спасибо, не надо этого делать | Нет, я передумала
`);
