// Words that say nothing about a subject: pronouns, auxiliaries, prepositions, and the courtesies of a request.

const ENGLISH = `a about above actually after again all also am an and any anything are aren as at be because been before
being both but by can cannot could couldn d did didn do does doesn doing don each else for from get give got had has
have having he hello her here hers hey hi him his how i if in instead into is isn it its just kindly know let like ll m
many may me might mine more much must my myself need no nor not now of oh ok okay on only onto or other our ours please
re really s shall she should show so some something sorry such t tell than thank thanks that the their them then there
these they this those to too us ve very via wait wanna want was wasn we well were what whats when where whether which
while who whom whose why will with would yes you your yours`;

const ESTONIAN = `aga aitäh anna ehk ei et ja jah ka kas kes kohta kui kuidas kus kust kuhu ma mida miks milline
millised millal millist mina mind minu mis mu mul mulle meie meil need nii ning näita ole oled olen oleks oli oma on
palju palun sa saa saab saad saaks saan see seda sel selle sellel sina sinu soovin soovi tahan tahaksin te teada teie
teil tere toimub tuleb võiks võin sooviksin tahaks praegu kõik kogu üle poolt järgi jaoks kaudu abil ole olid olnud siis
veel ainult vaja või ütle`;

const RUSSIAN = `а без бы был была были было быть в вам вас ваш ваша ваши во вот все вы где да дай дайте для до его ее
если есть же за здравствуйте и из или их к как какая какие какое какой когда кто ли меня мне мной мое моего моей можешь
можете можно мои мой моя мы на над надо нам нас не нет но ну нужен нужна нужно о об он она они от по под подскажи
подскажите пожалуйста покажи покажите почему при привет про с скажи скажите сколько со спасибо так также там то тут ты
у уже хотел хотела хочу чем что чтобы эта эти это этот я`;

export const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH} ${ESTONIAN} ${RUSSIAN}`.split(/\s+/));
