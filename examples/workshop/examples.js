// Things that customers might say for each tool, in English, Estonian and Russian. Model-written. With no model, the
// rules go by these.

const list = (text) => text.trim().split(/\s*[|\n]\s*/);

/** No one tool moves a booking. As examples of two, these get buttons for both. */
const MOVING = `
  Can I move my booking to another day? | Change my appointment | Reschedule | Move it to Friday
  Friday doesn't work for me | Soovin aega muuta | Перенести запись`;

export const examples = {
  bookVisit: list(`${MOVING}
    Book | An appointment, please | I need an appointment | Make a booking | I want to make a reservation
    I would like to book a tune-up | Book a wash for tomorrow | I want to schedule a repair
    Reserve a slot for Friday | Sign me up for Friday | Put me down for Friday at 10:30
    Can you fit me in on Friday? | How do I book? | Can I come on Friday? | Can we come by tomorrow?
    When can I bring it in? | I want to drop my bike off | Can I bring my bike in tomorrow at 10:30?
    Can I get a tune-up on Friday? | Can you do a wash tomorrow? | I need a tune-up | I need a service
    My bike needs servicing | It is due a yearly service | Get my bike ready for winter
    I want everything checked before a long ride | Can you fix my bike? | Can you repair my bike?
    Can you sort my bike out? | Could you look at my bike? | Can someone look at it? | My bike is broken
    I have a flat tyre | My bike has a puncture | I have got a flat | Do you fix punctures? | Puncture repair
    Can you patch the tube? | The back tyre keeps going soft | My tyre is losing air | I rode over glass
    Can you fix my brakes? | I need my brakes fixed | Could I get my brakes checked? | The brakes need replacing
    My brakes need adjusting | I need new brake pads | My brakes don't work | My brakes are squeaking
    The front brakes rub | The brakes feel spongy | The lever is loose | My bike barely stops
    The gears do not shift | Something is wrong with my gears | The gears are skipping
    The derailleur needs adjusting | The chain keeps falling off | The chain is rusty and noisy
    My wheel is making a noise | The rear wheel is bent | My bicycle makes a strange sound | The saddle is loose
    The seat is stuck | A pedal fell off | A spoke has snapped | The handlebars wobble | My lights stopped working
    The cable is worn | I crashed my bike | My bike needs a wash | My bike is dirty | It is covered in mud
    New booking | How do I book a service? | I'd like to book a tune-up | Book a tune-up for Monday at 10
    Can I book my bike in? | I want to make an appointment | Make a reservation for a bike wash
    Please schedule a brake check for Tuesday | I need a puncture repair tomorrow | Can I bring my bike in on Friday?
    Book me in for Saturday morning | I was wondering if I could book a service
    Could you put me down for a wash on Thursday? | Reserve a slot for me at 3pm | Appointment please
    I need my bike serviced | My bike needs a tune-up | I'd like to come in tomorrow afternoon
    Sign me up for a tune-up | Set up an appointment for next week | Can I arrange a visit? | Book a wash
    Book brakes Wednesday 14:00 | Puncture repair today at 4 please | Tune-up on Friday at noon
    I want to get my bicycle cleaned | Could someone take a look at my bike?
    Can I drop my bike off on Monday for a service? | I would like to schedule a repair
    Hi, I'd like to make a booking | Hello, can I get an appointment for my brakes? | Please book a flat tire repair
    I need to see a mechanic | Can you squeeze me in for a puncture fix? | Pencil me in for Thursday at 11
    I'll take the 9:30 slot on Tuesday | Let's do Wednesday at two for a wash | Put my bike in for its annual service
    My bike is due for maintenance | I'm looking to get my brakes adjusted
    Can you wash my mountain bike this Saturday? | I want a full service next Monday | Schedule a visit
    Book a repair | I need an appointment as soon as possible | How can I make a reservation? | Can I book online?
    Help me book a visit | Get me in for a tune up | I'd love to have my road bike checked over
    Could I reserve Friday at 5pm for brakes? | Please fix my flat this afternoon
    Can I come by with my bike at 10am? | I'd like to bring in my daughter's bike for a check
    Book my e-bike in for servicing | We need two bikes serviced on Saturday
    Can you replace my brake pads tomorrow? | I need a new inner tube fitted
    Please arrange a safety inspection for my bicycle | I want to book a slot | Create a booking for a bike clean
    Add an appointment for Tuesday morning | I'd like to request a repair
    Can I pop in on Wednesday to get my gears sorted? | My commuter needs a good clean | Brake service please
    Bike wash tomorrow at 9 | I need a checkup before my race | Get my bike ready for spring
    Could you service my hybrid next Thursday? | I'm hoping to book something for this weekend
    Is it possible to book a tune-up for tomorrow? | May I schedule a wash for Friday evening?
    I want to have my tyres changed | Can you install new pedals for me? | Please true my rear wheel
    I need my brakes bled | Book the earliest appointment for a puncture | Book me a tune-up at half past ten
    Save me a spot on Saturday for a wash | Hold the 4pm slot for me | I'd like another appointment
    First time customer, I want to book a service | Can I get my bike looked at? | Need a repair
    I have a bike that needs fixing | Can your mechanic check my brakes on Monday?
    I'd like to stop by Tuesday for a tune-up | Could you book us in for a wash?
    Please get my bike on the schedule for Friday | I want to bring it in for an overhaul
    Time for a service, book me in | Can I swing by at 1pm to get a tire patched? | I need someone to mend a puncture
    Would you be able to repair my bike on Thursday? | Can you degrease and lube my drivetrain?
    Reserve a brake appointment for the day after tomorrow | Start a new reservation
    I'd like to book an appointment for the 15th | Wash and polish on Saturday please | Tuneup Monday 11am
    Fix my brakes | Clean my bike please | I need to get my cycle repaired
    Good morning, I want to arrange a bike service | Can I schedule maintenance for my gravel bike?
    Just wanted to book a quick brake adjustment | Could I have an appointment on Wednesday at 12?
    Go ahead and book Thursday at 3 | Friday at ten works for me, book it
    I wish to reserve a time for a puncture repair | Please fit new mudguards next Tuesday
    Can I leave my bike with you tomorrow for a tune-up? | I want to come in | Booking for a wash, please
    Need my gears indexed this week | Can you do my brakes at 2:30 today? | Urgent repair needed, can I come now?
    I'd like my folding bike tuned | Help me set up a service visit | What do I need to do to book a repair?
    Where can I book an appointment? | I need a wash and a tune-up | Make me an appointment for a flat tyre
    My chain keeps slipping | I've got a puncture | My front tire is flat | The brakes don't work
    My gears keep skipping | The chain fell off | My chain snapped on the way to work | The back wheel wobbles
    My bike is making a weird noise | There's a clicking sound when I pedal | My rear tyre keeps losing air
    I rode over a nail | There is glass stuck in my tire | The inner tube burst | My valve is leaking
    I think I have a slow puncture | The tread on my tyres is worn out | My tubeless tire won't seal
    The sidewall has a bulge | My brake pads are worn down | The brake lever pulls all the way to the handlebar
    My disc brakes are rubbing | The hydraulic brakes feel spongy | My brake cable broke | The front rotor is warped
    Brake fluid is dripping from the caliper | My bike takes too long to stop | The rear brake sticks
    Loud squealing whenever I brake | My gears won't shift | The derailleur is bent
    I can't change into the lowest gear | My shifter is jammed | The gear cable is frayed
    The chain is rusty and stiff | My chain jumps when I ride uphill | The cassette teeth look worn
    Something is grinding in the bottom bracket | My crank arm is loose | A pedal came off
    The pedals spin but the bike doesn't move | My freewheel isn't engaging | I have a broken spoke
    The front wheel is buckled | I hit a pothole and dented the rim | My wheel is out of true
    The hub bearings feel rough | There is play in the headset | My handlebars are crooked | The steering feels stiff
    The stem keeps twisting | My saddle keeps sliding down | The seat post is seized | My seat is wobbly
    The suspension fork is leaking oil | My rear shock has lost pressure | I found a crack in the frame
    The frame creaks on climbs | My mudguard is scraping the tyre | The fender rattles constantly
    My kickstand is broken | The dynamo lights stopped working | My luggage rack has come loose
    The grips are torn and the bar tape is peeling | My bike is filthy | It's covered in mud after the trail
    My bicycle is really dirty and greasy | I had an accident and the forks are damaged
    Something is wrong with my bicycle | I have a problem with my gears | Having trouble with the front brake
    My e-bike motor cuts out | The battery on my electric bike won't hold power | My ebike display shows an error
    My son's bike has a bent wheel | The stabilisers on my kid's bike are wonky
    My child's training wheels keep falling off | The hinge on my folding bike won't lock
    My cargo bike pulls to one side | The chain on my BMX is slack | My mountain bike clunks over bumps
    My road bike shakes at speed | Our tandem has a noisy drivetrain | My fixie has a stripped sprocket
    The coaster brake on my cruiser failed | My touring bike has a ticking noise | The hub gears on my city bike slip
    My old bike has been rusting in the shed for years | It's really hard to pedal | The back wheel won't turn
    My tires are soft and won't inflate | I had a blowout this morning | A thorn went through my tyre
    Both tyres have gone down overnight | The chain is stuck between the cogs | My chainring is missing a tooth
    The derailleur hanger snapped | The quick release won't tighten | My axle is bent
    The dropper post won't come back up | A bolt has sheared off | My belt drive is squeaky | The gears are crunching
    My brakes barely work in the rain | The bike vibrates and judders when braking | I hear a knocking from the rear
    Flat tire | Squeaky brakes | Broken chain | Punctured back wheel | Gears not working properly
    Why does my chain keep coming off? | I was wondering if you could look at my screeching brakes
    Help, my bike broke down | My bike doesn't feel safe to ride | The bell is broken and the basket is hanging off
    My wife's bike has an issue with shifting | The brakes are too tight and keep dragging | My tyre is hissing
    I can't unclip from my left pedal | My trike has a split tyre | My brakes are squeaking really badly
    Rear wheel puncture, I need it sorted as soon as possible | My gears won't shift properly
    I'd like to schedule a tune-up | I have a slow leak | My breaks are worn | The disc is rubbing
    We have two bikes that need servicing | Something is grinding when I steer | My tire popped
    It is time for the annual maintenance | My bike takes forever to stop | The bike won't shift into top gear
    I need a tune-up before the weekend | Can somebody check my disc brakes? | I'd like to book for Wednesday morning
    My bike needs a general check | I need my bike repaired | Can you take my bike today?
    I am overdue for a tune-up | I'd like someone to look at my bike | My bike badly needs a wash
    There is a nail in my tyre | It could use a once-over | Pencil me in for Tuesday
    I want to have my bike tuned up | I need the brakes sorted | Not sure what is wrong with my bike
    One tune-up, please | The back tyre is completely flat

    Soovin broneerida pesu | Tahan aega broneerida | Pange mind homseks kirja | Soovin aja kinni panna
    Sooviksin reedeks hoolduse aega | Kas ma saan homme tulla? | Kas saaksin reedel kell 10:30 tulla?
    Kas saab homme pesu? | Tahaksin ratta remonti tuua | Kas saate mu ratta ära parandada? | Ratas vajab hooldust
    Tahan ratta hooajaks korda teha | Mul on rehv katki | Rehv on tühi | Tagumine rehv laseb õhku välja
    Mul on vaja pidureid parandada | Pidurid ei tööta | Pidurid ei pea | Pidurid kriuksuvad | Kett tuleb maha
    Ketti on vaja vahetada | Käigud ei vahetu | Käigud hüppavad | Mu jalgratas on katki | Ratas kolksub
    Mu ratas teeb häält | Ratas ei sõida | Ratas on must | Ratas on porine | Sadul logiseb | Pedaal on katki
    Kodar läks pooleks | Soovin broneerida aja hooldusele | Tahaksin ratta hooldusesse tuua
    Broneeri mulle aeg homseks | Palun pange mind kirja esmaspäevaks | Soovin aega kinni panna
    Kas saaksin homme rattaga tulla? | Broneerige rehviparandus teisipäeval kell 10 | Vajan pidurite reguleerimist
    Tahan rattapesu tellida | Pane pesu reedeks kirja | Sooviksin registreeruda hooldusele
    Mul oleks vaja ratas ära parandada | Tulen kolmapäeval kell 14 pidureid parandama
    Palun üks hooldus neljapäeva hommikuks | Tahaks teha broneeringu | Kas võin ratta laupäeval remonti tuua?
    Jalgratas vajab kevadist hooldust | Palun peske mu ratas puhtaks | Soovin sisekummi vahetada
    Reserveerige mulle aeg kella kolmeks | Tere, tahan mehaaniku juurde tulla | Kas saate mu ratta üle vaadata?
    Vaja piduriklotsid ära vahetada | Hooldus homme kell 11 | Tahan ülehomme pesusse tulla
    Võtan reedese aja kell 16 | Palun parandage mu rehv täna ära | Uus broneering palun
    Sooviks lapse rattale hooldust | Kuidas saan aja broneerida? | Tooksin ratta pärast tööd ülevaatusele
    Kirjutage mind järgmiseks nädalaks remonti | Kett oleks vaja õlitada ja käigud seadistada
    Paneme pidurite kontrolli õhtuks | Soovin tellida täishoolduse | Lepime visiidi kokku
    Broneeriksin kummiparanduse pärastlõunaks | Mulle sobib teisipäev kell 12, pange kinni | Mul on kumm katki
    Tagumine kumm läks lõhki | Sõitsin naela rehvi sisse | Esirehv laseb õhku välja | Sisekummis on auk
    Ventiil lekib | Klaasikild torkas kummi läbi | Pidurid kriuksuvad kõvasti | Tagapidur ei pea üldse
    Esipidur käib vastu ketast | Piduritross katkes | Pidurilink on liiga pehme | Klotsid on täiesti kulunud
    Kett tuleb kogu aeg maha | Käigud ei vahetu korralikult | Kett on roostes ja krigiseb | Käiguvahetaja jukerdab
    Ratas teeb imelikku häält | Pedaalid naksuvad sõites | Lenks logiseb | Tagaratas viskab kaheksat
    Kodar murdus ära | Velg on kõver | Ratas on väga must ja porine | Mu jalgratas läks katki
    Kukkusin ja rattaga on midagi viga | Sadul vajub alla | Keskjooks ragiseb | Amort lekib õli
    Mul on probleem piduritega | Käik hüppab ülesmäge sõites üle | Ratas seisis terve talve ja liigub raskelt
    Rehv ei hoia rõhku | Laagrites on lõtk | Pidurdamisel vilistab ja väriseb | Pidurid kriuksuvad hirmsasti
    Tahan ratast pessu tuua | Kas neljapäeval saaks hooldusesse? | Tahaks kevadhooldusesse tulla | Kumm läks puruks

    Можно записаться? | Хочу записаться на мойку | Запишите меня на завтра | Запишите на пятницу на 10:30
    Можно прийти в пятницу? | Когда можно приехать? | Хочу привезти велосипед в ремонт | Нужно починить велосипед
    Почините велик | Велосипед сломался | Хочу подготовить велосипед к сезону | Мне нужна мойка | Велосипед грязный
    У меня прокол | У меня спустило колесо | Заднее колесо спускает | Нужно заменить камеру | Нужно заклеить колесо
    Нужно отремонтировать тормоза | Нужно заменить тормоза | Надо поменять тормозные колодки | Тормоза не работают
    Скрипят тормоза | Слетает цепь | Не работает переключатель скоростей | Нужно настроить передачи
    Сломалась педаль | Порвался тросик | Хочу записаться на техобслуживание | Можно записаться на ремонт?
    Нужно ТО велосипеда | Запиши на мойку в пятницу | Забронируйте время на понедельник в 10
    Хочу привезти велосипед во вторник | Мне нужно починить велосипед | Можно приехать сегодня с велосипедом?
    Запись на ремонт прокола | Надо отрегулировать тормоза | Помойте мой велосипед, пожалуйста
    Хотел бы забронировать визит | Хотела бы сдать велик на обслуживание | Оформите запись на среду в 14:00
    Нужна замена камеры | Поменяйте тормозные колодки | Приеду в четверг утром на ТО | Как записаться к мастеру?
    Можете посмотреть мой велосипед? | Хочу заказать мойку | Подготовьте велосипед к сезону | Надо заклеить колесо
    Мойка в субботу в 12 | Здравствуйте, нужен ремонт | Поставьте меня на послезавтра после обеда
    Хочу настроить передачи и смазать цепь | Давайте на завтра в три часа | Беру время в пятницу вечером
    Сделайте новую бронь | Нужно прокачать гидравлику | Прошу записать на осмотр
    Можно принести детский велосипед на диагностику? | Почините тормоза, пожалуйста | Хочу помыть и почистить байк
    Запишусь на следующую неделю | Зарезервируйте мне место на техосмотр
    Хочу заехать после работы поменять покрышку | Спустило колесо | Пробил заднюю шину | Проколола переднее колесо
    Камера не держит воздух | В покрышке торчит гвоздь | Наехал на стекло, шина спускает | Лопнула камера
    Ниппель травит | Задний тормоз плохо тормозит | Колодки стёрлись | Тормозная ручка проваливается
    Диск трёт при езде | Цепь постоянно слетает | Передачи не переключаются | Скорости проскакивают | Цепь заржавела
    Сломался переключатель | Что-то стучит в каретке | Педали хрустят и щёлкают | Руль болтается
    На колесе восьмёрка | Сломалась спица | Погнулся обод после падения | Велосипед очень грязный
    У меня сломан велосипед | Велик издаёт странный звук | Вилка течёт | Седло шатается | Проблема с тормозами
    Появился люфт во втулке | После зимы велосипед тяжело едет | Колесо заклинило, не крутится | Дырка в шине
    Надо поменять колодки на горном велосипеде | Наехал на гвоздь | Велосипед надо отмыть
    Пора делать техобслуживание`),

  findFreeTimes: list(`
    Which times are free tomorrow? | What times do you have on Friday? | Do you have any free slots?
    Any slots tomorrow? | Any slots on Friday morning? | Is there anything available tomorrow?
    Anything free in the afternoon? | Which times are available on Friday? | Is Friday free?
    Is 10:30 free on Friday? | Are you free on Friday? | Are you busy tomorrow? | Are you fully booked on Friday?
    Do you have space on Friday? | Any openings on Friday? | What have you got on Friday?
    What is your availability? | When is your next free time? | What is your earliest slot?
    How soon can you take it? | Is there room on Friday? | Any gaps on Friday? | When could you squeeze me in?
    What are my options on Friday? | What does your schedule look like? | What times are free on Monday?
    Any free slots tomorrow? | Do you have any availability on Friday? | When are you available?
    Show me available times | Availability please | Free times Tuesday | What slots do you have on Saturday?
    Are there any appointments available this week? | When is your next free slot?
    What's the earliest appointment you have? | Do you have any openings on Wednesday?
    Is there anything free this afternoon? | Is 3pm available on Thursday? | Are you fully booked today?
    Check availability for next week | I was wondering if you have any space tomorrow
    Could you tell me which times are free on Friday? | Just checking what's available on Saturday
    Which days have free slots? | Any spots left today? | Do you have room on Tuesday morning?
    How busy are you on Monday? | What open slots are there tomorrow? | List the free appointments for Thursday
    When could you fit me in? | What's the soonest you can see me? | Have you got any gaps on Wednesday?
    Is the 10 o'clock slot still free? | Anything available at the weekend? | Do you have evening slots?
    Are there morning appointments left on Friday? | What does your schedule look like tomorrow?
    Can I see your calendar for next week? | What's your diary like on Thursday? | Find me a free time
    Find an available slot on Monday | Next available appointment | Available slots
    What times can I choose from on Tuesday? | Which times are still bookable on Saturday? | Is Friday all booked up?
    Any vacancies this week? | When is a mechanic free? | Do you have time tomorrow?
    Are you free at 2 on Wednesday? | What's free today? | Is noon taken on Monday? | Which slots aren't taken yet?
    What is the latest slot available on Thursday? | What's the first free time in the morning?
    Do you usually have free slots on Saturdays? | Any availability on weekends?
    Are there spaces on weekday afternoons? | What times are available for a tune-up?
    When do you have a slot for a wash? | Any free times for a puncture repair today?
    Show availability for brakes on Friday | Do you have any same-day availability? | Any last-minute openings?
    How soon can I get a slot? | How far ahead are you booked up? | Is there a free spot after 4pm?
    Anything free before lunch on Tuesday? | Do you have something around lunchtime tomorrow?
    What are my time options for Wednesday? | Tell me your available dates | Which day has the most availability?
    How many slots are left on Saturday? | Can you check if Thursday is free?
    I'd like to know what times you have on Monday | Please show free slots for the day after tomorrow
    Got anything on Friday? | Slots tomorrow? | Saturday availability | What appointment times do you have?
    Are any reservation times available next Tuesday? | Do you have capacity this week?
    When is the workshop not busy? | Is there any spare time on Wednesday afternoon?
    Hi, what have you got available tomorrow morning? | Let me see the open appointments
    Would 11:30 be free on Friday? | What booking slots remain for today? | Any chance of a free slot on Sunday?
    Is your schedule full this weekend? | When's your next opening? | What other times are available?
    Do you have any earlier or later slots? | Look up free times for Monday | Are there open time slots on the 20th?
    What days are you available next week? | Is there availability between 1 and 3?
    Give me the free hours on Thursday | Which timeslots are vacant tomorrow?
    Which appointments remain for Thursday? | Anything after 15:00 on Tuesday? | Do you have a gap on Friday morning?
    What's left for today? | List tomorrow's vacant times | I'd like to know what's free on Friday
    Could you send me the unbooked times? | Any space for a tune-up on Tuesday?
    Anything open in the calendar for Wednesday? | What is still unbooked on Thursday? | How packed is Monday?
    When have you got slots? | Is there an earlier slot? | Does Thursday have more slots?
    What is still open in the afternoon?

    Millised ajad on homme vabad? | Kas reedel on vaba aega? | Millal on vabu aegu? | Kas täna on aega?
    Kas homme hommikul on midagi vaba? | Mis ajad reedel on? | Mis kellaajad on saadaval? | Kas reede on täis?
    Millised ajad on vabad? | Kas homme on vabu aegu? | Näita vabu aegu | Vabad ajad reedel
    Millal on järgmine vaba aeg? | Kas täna on veel mõni aeg saadaval? | Mis kellaajad esmaspäeval vabad on?
    Kas laupäeval on ruumi? | Millal teil vaba on? | Mis aegu teisipäevaks pakkuda on?
    Kas kolmapäeval leidub vaba kohta? | Mis on kõige varasem aeg? | Kas neljapäev on täis broneeritud?
    Tahaksin näha saadaolevaid aegu | Kas sel nädalal on vabu kohti? | Järgmise nädala saadavus
    Kas kell 15 on vaba? | On teil hommikul aega? | Kas õhtuseid aegu on alles?
    Millal kõige kiiremini löögile saaks? | Kui pikk järjekord teil on? | Millisel päeval on mehaanik vaba?
    Kontrolli homset saadavust | Kas graafikus on mõni auk? | Lähim vaba aeg hooldusele
    Mis ajad ülehomme võimalikud on? | Kas nädalavahetuseks on aegu jäänud? | Milliste aegade vahel saan valida?
    Kas pärastlõunal on midagi vaba? | Esimene vaba aeg pesuks | Näita kolmapäeva aegu | Näidake esmaspäeva vabu aegu
    Milline on kõige varasem vaba aeg?

    Какое время свободно завтра? | Есть свободное время в пятницу? | Когда есть свободные места?
    Есть окно на завтра? | Есть окошки на пятницу? | Что свободно завтра утром? | На завтра всё занято?
    Какое время свободно? | Есть свободное время завтра? | Покажи свободные слоты | Есть ли окошко сегодня?
    Свободные окна на пятницу | Когда ближайшее свободное время? | Какие часы доступны в понедельник?
    Есть места на субботу? | Когда у вас свободно? | Что есть на вторник? | В среду всё занято?
    Какое самое раннее доступное время? | Остались ли места на этой неделе? | Проверьте доступность на четверг
    В 15:00 свободно? | Есть что-нибудь утром? | Найдётся окно вечером? | Когда мастер свободен?
    Какие есть варианты по времени? | Большая ли у вас очередь? | В какие дни есть свободные места?
    Когда можно попасть быстрее всего? | Какое время можете предложить послезавтра? | Ближайший слот на ТО
    Есть окошки на выходных? | Какая загрузка на следующей неделе? | Хочу посмотреть доступные даты
    Подскажите незанятые часы после обеда | Наличие мест на мойку | На какое время ещё есть запись?
    Покажите, что есть на субботу утром | Есть что-нибудь во вторник?`),

  listPrices: list(`
    How much? | How much is a tune-up? | How much are the brakes? | How much for a wash?
    How much to fix a puncture? | How much for new pads? | How much does it cost? | How much will it be?
    What does a wash cost? | What do you charge? | What do you charge for a repair? | What are your prices?
    What are your rates? | Price of a tune-up | What is the price of new brakes? | What would I pay?
    What will it set me back? | Is a wash expensive? | Is it cheap? | Is it free? | Is it free of charge?
    Can I get a quote? | Can I have an estimate for new brakes? | What services do you offer?
    Which services do you have? | What are your fees? | Pricing | Send me your price list
    I would like to know the cost first | Are you cheaper? | Roughly how much? | A ballpark figure | Prices please
    Quote for brakes | How much does a puncture repair cost? | What do you charge for a wash? | Price list
    Show me your price list | List your services | How much to fix a flat tire? | What's the cost of a brake service?
    Could you tell me how much a service costs? | I was wondering what you charge for brakes
    Just checking the price of a bike wash | Pricing information | Tune-up cost | Puncture price
    How expensive is a full service? | What's your cheapest service? | Give me an estimate for a tune-up
    What's the fee for fixing a puncture? | What are your labour charges? | What is your hourly labor rate?
    How much will it cost me? | How much do repairs usually cost? | What kind of repairs do you do?
    Which services are available? | What can you do for bikes? | Do you offer bike cleaning? | Do you do tune-ups?
    What types of servicing do you provide? | Can I see the service menu? | Tell me about your services
    What's included in a tune-up? | What does the wash include? | How much are new brake pads?
    How much for a new inner tube? | What would a tyre change cost? | Cost of replacing a chain
    What's the price for adjusting gears? | How much would you charge to true a wheel?
    Roughly how much is a brake bleed? | Ballpark figure for a service? | What would I pay for a wash?
    How much money should I budget for a tune-up? | Do you have a list of fees? | Send me your tariff
    What are the costs? | I need a quotation for a repair | I'd like to know your prices
    Can you quote me for a flat tyre? | Are your prices affordable? | Do you have any discounts?
    Any deals on servicing? | Is there a student price? | Do prices include parts? | Is VAT included in the price?
    Does that cost include tax? | Is there a minimum charge? | What service packages do you have?
    Compare the prices of a wash and a tune-up | Which is cheaper, brakes or a tune-up?
    What's the most expensive service? | How much is an e-bike service?
    What does it cost to service a mountain bike? | How much for a kid's bike tune up?
    Price for two bikes to be washed | What's the going rate for a puncture? | How much do you ask for brake work?
    What will a tune-up set me back? | Is a puncture repair under twenty pounds? | How many dollars is a wash?
    How many euros for a brake check? | Services and prices | Your services | Rates please | Repair costs
    Brake prices | Wash pricing | Hi, how much are your tune-ups? | Hello, what do your services cost?
    Where can I find your prices? | What's on offer at the workshop? | What jobs does your shop handle?
    What sort of work do you do? | What maintenance options do you have? | Do you charge for an inspection?
    What's the charge for a basic clean? | How much is it to get my brakes fixed?
    How much to have my bike looked at? | I want a price before I book | How much does an appointment cost?
    Do you charge extra on weekends? | What are your current service fees? | Break down your pricing for me
    Could I have a cost estimate please? | What do punctures cost? | How pricey is a brake job?
    Is it cheap to patch a tire? | What's the starting price for repairs? | Tell me what each service costs
    What would the total be for brakes and a wash? | Do you provide a washing service?
    How much do I have to pay for a checkup? | Show all the repairs you offer
    What would new brake pads set me back? | What would a wash and a tune-up come to together?
    Do you have a pricelist? | What is the fee for basic maintenance? | What does a wash go for?
    I need a quote for my kid's bike | What can I get done at your workshop? | What do I pay for a seasonal service?
    Could you send me your rates? | Which services can I get there? | How much is this going to be?
    Can you tell me your prices? | A rundown of your charges, please | What do you take for changing brake pads?
    I need to know what a puncture costs | Is a tune-up dearer than a wash? | What else do you do?

    Kui palju maksab pesu? | Mis remont maksab? | Palju see maksma läheb? | Mis on hoolduse hind? | Näita hindu
    Mis hinnad teil on? | Mis on teie hinnad? | Hinnakiri | Kas pesu on kallis? | Milliseid teenuseid te pakute?
    Kui palju hooldus maksab? | Hinnakiri palun | Palju maksab rehviparandus? | Mis on pesu hind?
    Kui kallis on pidurite remont? | Milliseid teenuseid pakute? | Näita hinnakirja | Mis teenused teil on?
    Sooviksin hinnapakkumist | Mitu eurot kummivahetus on? | Mis töid te teete? | Teenuste nimekiri
    Kui palju te ketivahetuse eest küsite? | Mis on kõige odavam teenus? | Tahaksin hindu teada | Hoolduse maksumus
    Kas teil on soodustusi? | Mida hoolduspakett sisaldab? | Kas varuosad on hinna sees? | Mis on töö tunnitasu?
    Öelge ligikaudne hind | Kui palju pean pesu eest maksma? | Kas ülevaatus on tasuta?
    Mis klotside vahetus maksab? | Kas pakute ka rattapesu teenust? | Kui suure summaga peaksin arvestama?
    Remondi hinnad | Palju raha kulub täishooldusele? | Millega teie töökoda tegeleb? | Küsiksin hinna kohta
    Mis hinnaga te rehvi parandate? | Mis te pidurite reguleerimise eest küsite? | Tahaks hindu teada

    Сколько стоит мойка? | Сколько стоит ремонт? | Сколько это будет стоить? | Почём мойка? | Почём заменить камеру?
    Сколько за мойку? | Какие у вас цены? | Стоимость услуг | Прайс | Это дорого? | Во сколько обойдётся?
    Сколько стоит техобслуживание? | Прайс-лист, пожалуйста | Сколько стоит заклеить прокол? | Цена мойки
    Стоимость ремонта тормозов | Какие услуги вы предлагаете? | Покажи прайс | Список услуг
    Во сколько обойдётся ТО? | Почём замена камеры? | Сколько берёте за настройку передач?
    Какие расценки на ремонт? | Хочу узнать цену | Какие работы вы выполняете? | Дорого ли поменять колодки?
    Есть ли скидки? | Что входит в обслуживание? | Запчасти включены в стоимость? | Рассчитайте примерную смету
    Сколько евро за мойку? | Какая услуга самая дешёвая? | Ваши тарифы | Сколько нужно заплатить за работу?
    Диагностика платная или бесплатная? | Чем занимается ваша мастерская? | Пришлите прейскурант
    Сколько стоят ваши услуги? | На какую сумму рассчитывать? | Какие виды ремонта делаете? | Сориентируйте по ценам
    Какие услуги вы оказываете? | Сколько стоит поменять камеру? | Посчитайте цену за мойку
    Какая цена мойки велосипеда? | Сколько по деньгам? | Какие ещё услуги у вас есть?`),

  getOpeningHours: list(`
    When are you open? | What are your opening hours? | Are you open on Sunday? | Are you open on Saturdays?
    Are you open at weekends? | Are you open now? | Are you closed on Monday? | Do you close for lunch?
    What time do you close? | What time do you open in the morning? | When do you shut?
    How late are you open today? | Where are you? | Where is the workshop? | Where are you located?
    What is your location? | What is your address? | What street are you on? | How do I find you?
    I can't find the shop | How do I get to the shop? | How can I get there? | Directions | Business hours
    Opening times | Is anyone there tomorrow? | What time do you open? | Are you open today?
    Are you open on Sundays? | Are you open on weekends? | Opening hours | Hours please
    What are your business hours? | When do you close on Saturday? | Are you open right now?
    Is the shop open tomorrow? | How late are you open? | How early do you open on Mondays? | What time do you shut?
    Which days are you closed? | What days are you open? | Are you open on bank holidays?
    What are your holiday hours? | Are you open at Christmas? | Do you work on Saturdays?
    Do you open in the evenings? | Are you still open? | Until what time are you open tonight? | Closing time today?
    Saturday hours | What are your weekday hours? | I was wondering if you're open on Sunday
    Could you tell me your opening times? | Just checking you're open this afternoon
    When does the workshop open in the morning? | When does the store close? | What are your hours of operation?
    Store hours | What are your working hours on Fridays? | Will you be open at 6pm? | Are you open before 9?
    Do you stay open late on Thursdays? | Are you open every day? | Is the workshop shut on Wednesdays?
    When do you reopen? | What time do the doors open on Tuesdays? | Are your hours different at the weekend?
    Are you open seven days a week? | What time do you finish for the day? | What time do you start work?
    Hi, are you guys open? | Open tomorrow? | What are your trading hours? | Is the shop closed over Easter?
    Open till when on Friday? | I'd like to know when you close | Do you have a lunch break?
    Are you open after five? | Tell me the shop's hours | What hours do you keep in winter? | What's your address?
    Address please | Directions please | Can you give me directions? | What's your postcode? | What is your zip code?
    Shop location | Where's your store? | Where can I find the bike shop? | Send me your location
    Could you tell me where you're based? | I was wondering where your shop is | Can you show me on a map?
    Which part of town are you in? | Are you near the train station? | How far are you from the city centre?
    Are you downtown? | What's the best way to get there? | How do I reach you by bus?
    Which road is the workshop on? | I'm lost, where is your entrance? | Whereabouts are you? | What city are you in?
    Shop address and opening hours | Where and when can I find you? | What address should I put in my GPS?
    I need directions to your workshop | What's the nearest subway stop to you?
    Where do I park to get to your shop? | I can't find your building | Which neighborhood is the store in?
    Where exactly is your place? | What's the route from the town center? | Where should I go when I arrive?
    Remind me of your address | Where is the shop situated? | Are you close to the high street?
    Driving directions to the store | Is anyone in the shop on Sunday mornings? | What time do you shut on Saturday?
    Will you be open on the public holiday? | Till when are you there today? | What are your working hours?
    Are you near the city centre? | Are the hours the same every day? | Where exactly is the workshop?
    Could I have the full address of the shop? | Do you work weekends? | Are you open on public holidays?
    Until what time can I collect it? | Will you still be open at five?

    Millal te avatud olete? | Mis kellani te lahti olete? | Kas olete laupäeval lahti? | Lahtiolekuajad
    Mis kell te kinni panete? | Kus te asute? | Kus töökoda on? | Mis on teie aadress? | Mis kell te avate?
    Kas olete täna lahti? | Kas laupäeval on töökoda avatud? | Mis kellani te töötate?
    Kas pühapäeval olete suletud? | Kuidas teie juurde saab? | Kus töökoda asub? | Teie tööaeg palun
    Kui kaua te õhtul lahti olete? | Mis kellast hommikul alustate? | Kas nädalavahetusel töötate?
    Millal pood suletakse? | Kas pühade ajal on avatud? | Saatke asukoht | Kuidas teid leida? | Mis tänaval te olete?
    Palun teejuhiseid | Milline buss teie juurde sõidab? | Kuhu saab auto parkida? | Kas teil on lõunapaus?
    Mis päevadel te lahti olete? | Millised on avamisajad tööpäeviti? | Näita töökoda kaardil | Kus on sissepääs?
    Kas olete kesklinna lähedal? | Mis kell homme uksed avatakse? | Kuhu ma tulema pean?
    Mis kell te reedel sulgete? | Mis kell te hommikul avate? | Kas töökoda on praegu lahti?
    Kas te laupäeviti ka töötate?

    Когда вы работаете? | Вы работаете в субботу? | До скольки вы открыты? | Во сколько вы закрываетесь?
    Часы работы | Какой у вас график? | Где вы? | Где вы находитесь? | Где мастерская? | Какой у вас адрес?
    Как вас найти? | Как до вас добраться? | Во сколько открываетесь? | До скольки работаете сегодня?
    Вы сейчас открыты? | Работаете ли в субботу? | В воскресенье закрыто? | Режим работы мастерской
    Как к вам добраться? | Как проехать к мастерской? | Со скольки вы завтра открыты?
    До которого часа открыто в пятницу? | Мастерская работает по выходным? | Вы работаете в праздники?
    Есть перерыв на обед? | На какой вы улице? | Где находится мастерская? | Покажите на карте
    Какой автобус к вам идёт? | Где у вас парковка? | Где вход? | Куда подъехать? | Пришлите местоположение
    Время работы по будням | Когда у вас выходной? | Как дойти от центра? | В каком районе вы расположены?
    Когда открывается магазин? | Подскажите адрес мастерской | Как до вас доехать? | Куда подъезжать?
    Напишите адрес`),

  trackRepair: list(`
    Is my bike ready? | Is repair R-1042 ready? | Is my bicycle ready for pickup? | Is it done yet?
    Is my bike fixed yet? | Have you finished my bike? | Has my bike been repaired? | Did you fix it?
    When will my bike be ready? | How much longer will my repair take? | When can I collect my bike?
    Can I collect R-1042? | Can I pick it up? | What is the status of R-1042? | What is happening with R-1042?
    Any news on my repair? | Any update? | Any progress? | I haven't heard anything | Have the parts arrived?
    How is my repair going? | How is it coming along? | Where is my bike? | I dropped my bike off yesterday
    I left my bike with you | Check my booking | Can you look up R-1042? | When is my appointment?
    Is the tune-up done? | How are you getting on with my brakes? | Have you started on it? | Look up R-1042 for me
    What's the status of my repair? | Track my repair | Status of R-1042 | Ticket R-1042 | Check ticket R-2210
    Is R-1077 done yet? | Any update on my bike? | Can I pick up my bike? | Can I collect my bike today?
    Repair status | Track R-1310 | My ticket is R-1042, any news? | I was wondering if my bike is finished
    Could you tell me the status of R-1156? | Just checking on my repair | Has my bike been fixed yet?
    Is it ready for collection? | I left my bike with you on Monday, is it done?
    I dropped off my bike yesterday, any progress? | Have you started on my bike? | Are you still working on my bike?
    What's happening with R-1201? | What stage is my repair at? | Progress on ticket R-1088 please
    Is my booking confirmed? | What time is my booking? | What day did I book for? | Can you look up my reservation?
    Show my booking details | Find booking R-1420 | Did my booking go through? | Is my appointment still on?
    Remind me when my slot is | Check the status of my appointment | Do I have a booking with you?
    Details for R-1042 please | Are my brakes done yet? | Has the puncture been repaired? | Is my tune-up complete?
    Have you washed my bike yet? | Did you manage to fix my gears? | Have the parts for my bike arrived?
    Is my repair still waiting on parts? | Why is my repair taking so long? | Is there a delay with R-1533?
    I haven't heard back about my bike | I'm still waiting to hear about my repair | Following up on ticket R-1009
    I'm chasing my repair | What's the ETA on my bike? | When can I get my bike back?
    Will my bike be done by Friday? | Will R-1274 be ready tomorrow? | Has the mechanic looked at it yet?
    What did the mechanic find on my bike? | Where is my bike in the queue? | Order status | Track my order R-1660
    Check job number R-1712 | My reference number is R-1042 | I have ticket R-3001 | Update on R-1198 please
    Give me a status update | How's my bike doing? | How is R-1345 coming along? | Is the work finished? | Done yet?
    Ready to collect? | I'd like to check on my bike | I want to track a repair | How do I check my repair status?
    Can you trace my ticket? | Pull up R-1480 | Search for ticket R-1025 | What's the latest on my bicycle?
    Any word on the e-bike I brought in? | You have my road bike, is it ready?
    My bike is at your shop, how far along is it? | I handed in my bike last week, what's going on?
    Is my son's bike ready to be picked up? | Hi, checking whether R-1066 is completed
    Can I come and get my bike now? | Is R-1590 in progress? | Has R-1233 been started?
    Verify my reservation R-1801 | Can you confirm the time of booking R-1117? | I forgot when my appointment is
    View my existing booking | What service is R-1364 booked for? | Tell me about ticket R-1902 | Ticket lookup
    Booking status R-1051 | Repair tracking please | Was my tire replaced already?
    Is the wheel I left with you fixed? | When do you expect to finish my bike? | Is my service done?
    I'm asking about the bike I dropped off | What state is my repair in? | Let me know if R-1042 is ready
    Has anything happened with my ticket? | Info on R-2045 | Am I still booked in for tomorrow?
    It's been three days, is my bike repaired? | When should I fetch my bike?
    I'm asking about the progress of my repair | I left my bike with you last week, any news?
    Are the brakes on my bike finished? | Has the mechanic had a look at my bike yet?
    My bike is in for a tune-up, is it complete? | Following up on the repair I left this morning
    I want to know if you fixed my bike | Is my bike good to go? | What stage is my service at?
    Is the work on my bike on schedule? | Where's my repair at? | I want to know the progress of my order
    Can you find my booking? | What time is my appointment again? | Could I get an update on my service?
    How much is left to do? | Are you close to finishing? | Is the bike I brought in sorted?
    I never got a message about my repair | Has my bike been seen to? | How is R-1042 doing?
    I left the bike on Monday

    Kas mu ratas on valmis? | Kas ratas on korras? | Kas töö on tehtud? | Millal mu jalgratas valmis saab?
    Kuidas remondiga läheb? | Kuidas remont edeneb? | Kui kaugel remont on? | Mis seisus on R-1042?
    Kas võin rattale järele tulla? | Millal ratta kätte saan? | Remondi staatus | Kuidas mu ratta parandamine edeneb?
    Millal saan ratta kätte? | Kui kaugel mu remont on? | Kontrolli tellimust R-2210 | Kas R-1187 on tehtud?
    Jätsin eile ratta teile, on uudiseid? | Mis on minu broneeringu olek? | Kas mu broneering on kinnitatud?
    Mis kellaks mul aeg broneeritud on? | Minu pileti number on R-3051 | Tahan remondi käiku jälgida
    Kas hooldus on juba lõpetatud? | Kaua mu rattaga veel läheb? | Kas pidurid said korda?
    Kas olete tööga juba alustanud? | Tõin ratta esmaspäeval, mis sellest saanud on?
    Kas minu ratta varuosad jõudsid kohale? | Vaata broneeringut R-1520 | Kus mu ratas praegu on?
    Kas rehv on juba parandatud? | Soovin infot töö R-1763 kohta | Miks mu remont viibib?
    Kas mu aeg on ikka kirjas? | Mis päeval mu broneering oligi? | Kas ratas on juba pestud? | Tellimuse seis palun
    Andsin ratta parandusse, kuidas sellega läheb? | Kas saan R-1409 täna ära viia? | Palun kontrollige tööd R-1042
    Tõin ratta remonti, kas on uudiseid? | Kuidas mu rattaga läheb?

    Мой велосипед готов? | Когда будет готов велосипед? | Велик уже починили? | Какой статус заказа R-1042?
    Статус ремонта | Как там мой ремонт? | Что с моим велосипедом? | Есть новости? | Я сдавал велосипед
    Когда можно забрать велосипед? | Статус ремонта R-1042 | Как продвигается ремонт? | Проверьте заказ R-2210
    Готов ли R-1187? | Вчера оставил велик, есть новости? | Какой статус моей записи? | Моя бронь подтверждена?
    На какое время я записан? | Номер моей заявки R-3051 | Хочу отследить ремонт | ТО уже закончили?
    Долго ещё ждать мой велосипед? | Тормоза уже починили? | Когда будет готово? | На каком этапе мой заказ?
    Сдавала велосипед в понедельник, как там дела? | Пришли запчасти для моего велосипеда? | Проверить запись R-1520
    Мастер уже начал ремонт? | Колесо уже сделали? | Хочу узнать о готовности заказа | Почему ремонт задерживается?
    Моя запись в силе? | Напомните, когда я записана | Велосипед уже помыли? | Что по квитанции R-1763?
    Можно уже забирать? | Отдал вам велосипед, его отремонтировали? | Состояние заявки R-1409 | Где мой велосипед?
    Долго ещё будете делать мой велосипед? | Мастер уже смотрел мой велосипед? | Что с R-1042?
    Починили ли мой велосипед?`),

  cancelBooking: list(`${MOVING}
    Cancel my booking | Cancel it | Cancel R-1042 | I want to cancel my appointment | How do I cancel?
    Call off my visit | I have to call off R-1042 | Delete my reservation | Delete R-1042 | Remove my booking
    Take me off the calendar | Give my slot to someone else | I booked by mistake | Something came up | I can't come
    I can't make it tomorrow | I won't be able to come | I won't be coming | I don't need the appointment any more
    I no longer need it | Cancel my tune-up appointment | Scrap my booking | Cancel the wash on Friday
    Call off the wash I booked | Please cancel my appointment | I want to cancel | I need to cancel my reservation
    Cancel booking R-1156 | How do I cancel a booking? | Can I cancel my slot? | I'd like to cancel ticket R-2210
    Cancellation please | Cancel that | Cancel my tune-up | Please cancel tomorrow's brake appointment
    Cancel my puncture repair | I was wondering if I could cancel my visit | Could you cancel R-1077 for me?
    I can't make my appointment | I won't be able to come on Monday | I'm not coming in after all
    I no longer need the appointment | I don't need the repair anymore | I don't want my booking any more
    Delete my booking | Delete R-1310 | Remove my reservation | Remove booking R-1201 from your calendar
    Call off my service | Please call off R-1088 | Scrap my appointment | Drop my booking please
    Take me off the schedule | Take my name out of the diary for Thursday | Withdraw my repair request
    Void ticket R-1420 | Undo my booking | Unbook me | Forget about my appointment
    Never mind the booking, cancel it | I changed my mind, please cancel | I fixed it myself so cancel the visit
    Something came up, I have to cancel | Sorry, I need to cancel Saturday
    I'm sick and cannot attend my appointment | I booked by mistake, please remove it
    Cancel the duplicate booking R-1533 | I sold the bike, cancel the service | You can give my slot to someone else
    Please release my slot | Free up my slot, I won't be there | I'm cancelling my appointment
    I'm canceling my reservation for Tuesday | I want R-1009 cancelled | I need my booking canceled
    Request cancellation of R-1274 | Is it possible to cancel my booking? | Is it too late to cancel?
    Help me cancel a visit | Cancel my 3pm | Cancel all my bookings | Cancel it please
    Hi, please cancel my bike service | My ticket is R-1660 and I want to cancel | R-1712 cancel
    R-1198 is no longer needed | Cancel my order | Cancel the repair job | Get rid of my reservation
    I have to pull out of my appointment | I need to back out of the booking | Scratch that appointment
    Erase booking R-1345 | Abort my booking | Stop my booking, I don't need it
    Unfortunately I'm unable to keep my appointment | I won't be bringing my bike in
    I won't need the tune-up after all | I went to another shop, so cancel mine | Kindly cancel reference R-1480
    I'm away that day, please cancel the slot | Just letting you know I can't come
    Would you mind cancelling my wash? | Please annul reservation R-1025 | Cancel appointment
    I'd like to call off my tune-up on Monday | Can you take me off Thursday's schedule?
    I won't be coming to my appointment | Please drop my 10:30 slot
    I have a booking on Wednesday that I need to cancel | Not coming tomorrow, sorry
    Cancel the booking under my name | Could you unbook me from Tuesday? | I can't attend
    I would like my reservation cancelled | Forget about booking R-1042 | Could you remove my appointment on Monday?
    Can you cancel my puncture repair? | I have to cancel today's service | Drop my Saturday appointment
    I'd like to withdraw my booking | You can free up my time on Friday | Please cancel the repair we booked
    I would rather give up my booking | I am not going to make it

    Tühista | Tühista broneering | Tühista see | Soovin oma aja tühistada | Palun tühistage R-1042 | Loobun broneeringust
    Loobun ajast | Ma ei tule | Ma ei saa tulla | Ma ei jõua tulla | Võtke mu aeg maha | Tahan broneeringust loobuda
    Ma ei saa homme tulla | Kustuta minu broneering | Ma ei vaja enam seda aega | Jätame hoolduse ära
    Broneeringu tühistamine | Kuidas saan broneeringut tühistada? | Annulleerige tellimus R-2318
    Võtke mind kirjast maha | Loobun reedesest pesust | Jäin haigeks ja ei tule | Mõtlesin ümber, tühistage ära
    Eemalda broneering R-1655 | Pean visiidi ära ütlema | Parandasin ise ära, aega pole enam vaja
    Tühistan homse hoolduse | Kahjuks ma ei jõua kohale, tühistage | Palun kustutada minu aeg
    Broneerisin kogemata, võtke maha | R-1290 jääb ära | Ma ei soovi enam remonti | Ütlen oma aja üles
    Plaanid muutusid, loobun ajast | Sooviksin pidurite remondi ära jätta | Loobun hooldusest
    Kustutage mu bronn ära | Tahaks esmaspäevase aja ära öelda | Palun kustutage mu reedene broneering
    Aega pole enam vaja

    Отменить запись | Отмените её | Отмените R-1042 | Хочу отменить бронь | Удалите мою запись | Я не приду
    Я не смогу прийти | Не получается прийти | Отмените запись | Отмена R-1042 | Отмени мою запись на завтра
    Удалите мою бронь | Запись больше не нужна | Как отменить бронирование? | Аннулируйте заявку R-2318
    Хочу отказаться от записи | Снимите бронь на пятницу | Я передумал, отменяйте | Не приеду, заболела
    Отменяю визит | Прошу отменить техобслуживание | Вычеркните меня из списка | Починил сам, ремонт уже не нужен
    Отказываюсь от мойки | Не получится приехать, уберите запись | Записался по ошибке, удалите
    Можно отменить заказ R-1655? | Планы изменились, я не приду | Отмена бронирования | Нужно удалить запись R-1290
    Визит отменяется | Больше не актуально, снимите заявку | Я передумала ехать на ТО | Снимите меня с записи
    Я передумал, мойка не нужна | Вынужден отказаться от записи | Запись придётся отменить`),
};
