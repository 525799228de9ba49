// Things that customers say for each tool, in English, Estonian and Russian. With no model, the rules go by these.

const list = (text) => text.trim().split(/\s*[|\n]\s*/);

/** No one tool moves a booking. As examples of two, these get buttons for both. */
const MOVING = `
  Can I move my booking to another day? | Change my appointment | Reschedule | Move it to Friday
  Friday doesn't work for me | Soovin aega muuta | Перенести запись`;

export const examples = {
  bookVisit: list(`${MOVING}
    Book | An appointment, please | I need an appointment | Make a booking | I want to make a reservation
    I would like to book a tune-up | Book a wash for tomorrow | I want to schedule a repair | Reserve a slot for Friday
    Sign me up for Friday | Put me down for Friday at 10:30 | Can you fit me in on Friday? | How do I book?
    Can I come on Friday? | Can we come by tomorrow? | When can I bring it in? | I want to drop my bike off
    Can I bring my bike in tomorrow at 10:30? | Can I get a tune-up on Friday? | Can you do a wash tomorrow?
    I need a tune-up | I need a service | My bike needs servicing | It is due a yearly service | Get my bike ready for winter
    I want everything checked before a long ride | Can you fix my bike? | Can you repair my bike?
    Can you sort my bike out? | Could you look at my bike? | Can someone look at it? | My bike is broken
    I have a flat tyre | My bike has a puncture | I have got a flat | Do you fix punctures? | Puncture repair
    Can you patch the tube? | The back tyre keeps going soft | My tyre is losing air | I rode over glass
    Can you fix my brakes? | I need my brakes fixed | Could I get my brakes checked? | The brakes need replacing
    My brakes need adjusting | I need new brake pads | My brakes don't work | My brakes are squeaking
    The front brakes rub | The brakes feel spongy | The lever is loose | My bike barely stops
    The gears do not shift | Something is wrong with my gears | The gears are skipping | The derailleur needs adjusting
    The chain keeps falling off | The chain is rusty and noisy | My wheel is making a noise | The rear wheel is bent
    My bicycle makes a strange sound | The saddle is loose | The seat is stuck | A pedal fell off | A spoke has snapped
    The handlebars wobble | My lights stopped working | The cable is worn | I crashed my bike
    My bike needs a wash | My bike is dirty | It is covered in mud

    Soovin broneerida pesu | Tahan aega broneerida | Pange mind homseks kirja | Soovin aja kinni panna
    Sooviksin reedeks hoolduse aega | Kas ma saan homme tulla? | Kas saaksin reedel kell 10:30 tulla? | Kas saab homme pesu?
    Tahaksin ratta remonti tuua | Kas saate mu ratta ära parandada? | Ratas vajab hooldust | Tahan ratta hooajaks korda teha
    Mul on rehv katki | Rehv on tühi | Tagumine rehv laseb õhku välja | Mul on vaja pidureid parandada | Pidurid ei tööta
    Pidurid ei pea | Pidurid kriuksuvad | Kett tuleb maha | Ketti on vaja vahetada | Käigud ei vahetu | Käigud hüppavad
    Mu jalgratas on katki | Ratas kolksub | Mu ratas teeb häält | Ratas ei sõida | Ratas on must | Ratas on porine
    Sadul logiseb | Pedaal on katki | Kodar läks pooleks

    Можно записаться? | Хочу записаться на мойку | Запишите меня на завтра | Запишите на пятницу на 10:30
    Можно прийти в пятницу? | Когда можно приехать? | Хочу привезти велосипед в ремонт | Нужно починить велосипед
    Почините велик | Велосипед сломался | Хочу подготовить велосипед к сезону | Мне нужна мойка | Велосипед грязный
    У меня прокол | У меня спустило колесо | Заднее колесо спускает | Нужно заменить камеру | Нужно заклеить колесо
    Нужно отремонтировать тормоза | Нужно заменить тормоза | Надо поменять тормозные колодки | Тормоза не работают
    Скрипят тормоза | Слетает цепь | Не работает переключатель скоростей | Нужно настроить передачи
    Сломалась педаль | Порвался тросик`),

  findFreeTimes: list(`
    Which times are free tomorrow? | What times do you have on Friday? | Do you have any free slots? | Any slots tomorrow?
    Any slots on Friday morning? | Is there anything available tomorrow? | Anything free in the afternoon?
    Which times are available on Friday? | Is Friday free? | Is 10:30 free on Friday? | Are you free on Friday?
    Are you busy tomorrow? | Are you fully booked on Friday? | Do you have space on Friday? | Any openings on Friday?
    What have you got on Friday? | What is your availability? | When is your next free time?
    What is your earliest slot? | How soon can you take it? | Is there room on Friday? | Any gaps on Friday?
    When could you squeeze me in? | What are my options on Friday? | What does your schedule look like?

    Millised ajad on homme vabad? | Kas reedel on vaba aega? | Millal on vabu aegu? | Kas täna on aega?
    Kas homme hommikul on midagi vaba? | Mis ajad reedel on? | Mis kellaajad on saadaval? | Kas reede on täis?

    Какое время свободно завтра? | Есть свободное время в пятницу? | Когда есть свободные места? | Есть окно на завтра?
    Есть окошки на пятницу? | Что свободно завтра утром? | На завтра всё занято?`),

  listPrices: list(`
    How much? | How much is a tune-up? | How much are the brakes? | How much for a wash? | How much to fix a puncture?
    How much for new pads? | How much does it cost? | How much will it be? | What does a wash cost? | What do you charge?
    What do you charge for a repair? | What are your prices? | What are your rates? | Price of a tune-up
    What is the price of new brakes? | What would I pay? | What will it set me back? | Is a wash expensive? | Is it cheap?
    Is it free? | Is it free of charge? | Can I get a quote? | Can I have an estimate for new brakes?
    What services do you offer? | Which services do you have? | What are your fees? | Pricing | Send me your price list
    I would like to know the cost first | Are you cheaper? | Roughly how much? | A ballpark figure

    Kui palju maksab pesu? | Mis remont maksab? | Palju see maksma läheb? | Mis on hoolduse hind? | Näita hindu
    Mis hinnad teil on? | Mis on teie hinnad? | Hinnakiri | Kas pesu on kallis? | Milliseid teenuseid te pakute?

    Сколько стоит мойка? | Сколько стоит ремонт? | Сколько это будет стоить? | Почём мойка? | Почём заменить камеру?
    Сколько за мойку? | Какие у вас цены? | Стоимость услуг | Прайс | Это дорого? | Во сколько обойдётся?`),

  getOpeningHours: list(`
    When are you open? | What are your opening hours? | Are you open on Sunday? | Are you open on Saturdays?
    Are you open at weekends? | Are you open now? | Are you closed on Monday? | Do you close for lunch?
    What time do you close? | What time do you open in the morning? | When do you shut? | How late are you open today?
    Where are you? | Where is the workshop? | Where are you located? | What is your location? | What is your address?
    What street are you on? | How do I find you? | I can't find the shop | How do I get to the shop?
    How can I get there? | Directions | Business hours | Opening times | Is anyone there tomorrow?

    Millal te avatud olete? | Mis kellani te lahti olete? | Kas olete laupäeval lahti? | Lahtiolekuajad
    Mis kell te kinni panete? | Kus te asute? | Kus töökoda on? | Mis on teie aadress?

    Когда вы работаете? | Вы работаете в субботу? | До скольки вы открыты? | Во сколько вы закрываетесь? | Часы работы
    Какой у вас график? | Где вы? | Где вы находитесь? | Где мастерская? | Какой у вас адрес? | Как вас найти?
    Как до вас добраться?`),

  trackRepair: list(`
    Is my bike ready? | Is repair R-1042 ready? | Is my bicycle ready for pickup? | Is it done yet? | Is my bike fixed yet?
    Have you finished my bike? | Has my bike been repaired? | Did you fix it? | When will my bike be ready?
    How much longer will my repair take? | When can I collect my bike? | Can I collect R-1042? | Can I pick it up?
    What is the status of R-1042? | What is happening with R-1042? | Any news on my repair? | Any update? | Any progress?
    I haven't heard anything | Have the parts arrived? | How is my repair going? | How is it coming along?
    Where is my bike? | I dropped my bike off yesterday | I left my bike with you | Check my booking
    Can you look up R-1042? | When is my appointment? | Is the tune-up done? | How are you getting on with my brakes? | Have you started on it?

    Kas mu ratas on valmis? | Kas ratas on korras? | Kas töö on tehtud? | Millal mu jalgratas valmis saab?
    Kuidas remondiga läheb? | Kuidas remont edeneb? | Kui kaugel remont on? | Mis seisus on R-1042?
    Kas võin rattale järele tulla? | Millal ratta kätte saan?

    Мой велосипед готов? | Когда будет готов велосипед? | Велик уже починили? | Какой статус заказа R-1042? | Статус ремонта
    Как там мой ремонт? | Что с моим велосипедом? | Есть новости? | Я сдавал велосипед | Когда можно забрать велосипед?`),

  cancelBooking: list(`${MOVING}
    Cancel my booking | Cancel it | Cancel R-1042 | I want to cancel my appointment | How do I cancel?
    Call off my visit | I have to call off R-1042 | Delete my reservation | Delete R-1042 | Remove my booking
    Take me off the calendar | Give my slot to someone else | I booked by mistake | Something came up
    I can't come | I can't make it tomorrow | I won't be able to come | I won't be coming
    I don't need the appointment any more | I no longer need it | Cancel my tune-up appointment | Scrap my booking
    Cancel the wash on Friday | Call off the wash I booked

    Tühista broneering | Tühista see | Soovin oma aja tühistada | Palun tühistage R-1042 | Loobun broneeringust
    Loobun ajast | Ma ei tule | Ma ei saa tulla | Ma ei jõua tulla | Võtke mu aeg maha

    Отменить запись | Отмените её | Отмените R-1042 | Хочу отменить бронь | Удалите мою запись | Я не приду
    Я не смогу прийти | Не получается прийти`),
};
