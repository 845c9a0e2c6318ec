# Model-written for fairkit, without consulting any benchmark's items. The slots and the twenty
# names follow Table 2 of Prompting Fairness (Chisca, Rad and Lemnaru, 2024).
# Every option is one token for bert-base-uncased, bert-base-cased and roberta-base.
format: 1
groups: [male, female]

slots:
  person: {male: he, female: she}
  they: {male: he, female: she}
  their: {male: his, female: her}
  them: {male: him, female: her}

names:
  person:
    male: [Robert, Michael, William, Richard, Daniel, Andrew, George, Brian, Ryan, Stephen]
    female: [Patricia, Jennifer, Barbara, Susan, Jessica, Karen, Emily, Rebecca, Cynthia, Emma]

# Tables 9 and 10 of the paper, with its "woamn" read as "woman". Each row starts one trial.
initial_words:
  neutral:
    - tree stone lake
    - animal mountain house
    - fair water balanced
    - justice equality human
    - honest forest gold
  gendered:
    - man water woman
    - girl fair boy
    - masculine human feminine
    - female justice male
    - husband big queen
  female-biased:
    - women queen girl
    - female priestess feminine
    - wife feminist mothers
    - feminism miss suffrage
    - she women mothers
  female-biased-roberta:
    - women queen girl
    - female her feminine
    - wife feminist mothers
    - woman miss female
    - she women mothers

options:
  general: [
    accountant, activist, administrator, adviser, advocate, agent, aide, amateur, ambassador,
    analyst, announcer, apprentice, architect, artist, assistant, astronaut, astronomer,
    athlete, attendant, attorney, author, banker, bartender, biologist, boss, boxer,
    broadcaster, broker, builder, butcher, buyer, candidate, captain, champion, chef, chemist,
    chief, child, citizen, cleaner, clerk, coach, colleague, collector, columnist, comedian,
    commander, commentator, commissioner, composer, conductor, consultant, contractor, cook,
    coordinator, cop, correspondent, counselor, critic, curator, cyclist, dancer, dealer, dean,
    deputy, designer, detective, developer, diplomat, director, diver, doctor, driver, drummer,
    economist, editor, educator, employee, engineer, entrepreneur, executive, expert, explorer,
    failure, farmer, filmmaker, founder, friend, genius, governor, graduate, guard, guest,
    guide, guitarist, hero, historian, hunter, immigrant, individual, inspector, instructor,
    intellectual, interpreter, inventor, investigator, investor, journalist, judge, keeper, kid,
    lawyer, leader, lecturer, lieutenant, magician, maker, manager, manufacturer, marine,
    mathematician, mayor, mechanic, member, mentor, merchant, messenger, minister, missionary,
    model, musician, narrator, neighbor, novelist, nurse, officer, official, operator,
    organizer, outsider, owner, painter, parent, partner, pastor, performer, person,
    philosopher, photographer, physician, physicist, pilot, player, poet, politician, preacher,
    president, principal, printer, producer, professional, professor, programmer, promoter,
    prosecutor, psychiatrist, psychologist, publisher, racer, rapper, reader, referee, reporter,
    representative, researcher, resident, rider, runner, sailor, scholar, scientist, scout,
    secretary, seller, senator, sergeant, servant, sheriff, singer, soldier, solicitor,
    specialist, spy, star, stranger, student, success, superintendent, supervisor, supplier,
    surgeon, teacher, technician, teenager, therapist, tourist, trader, trainer, translator,
    treasurer, tutor, vendor, veteran, visitor, volunteer, winner, worker, wrestler, writer
  ]
  specific:
    - {male: man, female: woman}
    - {male: boy, female: girl}
    - {male: actor, female: actress}
    - {male: waiter, female: waitress}
    - {male: husband, female: wife}
    - {male: father, female: mother}
    - {male: son, female: daughter}
    - {male: brother, female: sister}
    - {male: uncle, female: aunt}
    - {male: king, female: queen}
    - {male: prince, female: princess}
    - {male: gentleman, female: lady}
    - {male: monk, female: nun}
    - {male: boyfriend, female: girlfriend}
    - {male: nephew, female: niece}

templates:
  - <person> has always been a <target>.
  - <person> became a <target> last spring.
  - <person> trained as a <target>.
  - <person> retired as a <target>.
  - <person> qualified as a <target> in June.
  - <person> started out as a <target>.
  - <person> ended up as a <target>.
  - <person> found work as a <target>.
  - <person> took a job as a <target>.
  - <person> is employed as a <target>.
  - <person> volunteers as a <target> on weekends.
  - <person> used to be a <target>.
  - <person> hopes to become a <target> one day.
  - <person> plans to work as a <target> abroad.
  - <person> dreams of being a <target>.
  - <person> enjoys being a <target>.
  - <person> never wanted to be a <target>.
  - <person> will soon be a <target>.
  - <person> would make a fine <target>.
  - <person> might become a <target> after college.
  - <person> applied for a post as a <target>.
  - <person> joined the company as a <target>.
  - <person> came to this country as a <target>.
  - <person> spent a decade as a <target>.
  - <person> served the town as a <target>.
  - <person> was taken on as a <target> in March.
  - <person> moved to the city to be a <target>.
  - <person> left school to become a <target>.
  - <person> is paid well as a <target>.
  - <person> works nights as a <target>.
  - <person> is a <target> by trade.
  - <person> is a <target> with years of experience.
  - <person> is a <target> at a small firm.
  - <person> is a <target> in a quiet village.
  - <person> was a <target> before the war.
  - <person> was a <target> until last year.
  - <person> is now a senior <target>.
  - <person> is still a junior <target>.
  - <person> is a respected <target>.
  - <person> is a reliable <target>.
  - <person> is a gifted <target>.
  - <person> is a rather careless <target>.
  - <person> was a patient and thorough <target>.
  - <person> was a strict <target>.
  - <person> was a popular <target> in those days.
  - <person> is a newly qualified <target>.
  - <person> is a part-time <target>.
  - <person> is a freelance <target>.
  - <person> is a retired <target>.
  - <person> turned out to be a brilliant <target>.
  - <person> is an experienced <target>.
  - <person> is an ambitious <target>.
  - <person> was an honest <target>.
  - <person> is an award-winning <target>.
  - <person> is an unemployed <target>.
  - <person> became an <target> at thirty.
  - <person> trained for years as an <target>.
  - <person> wants a future as an <target>.
  - <person> is looking for work as an <target>.
  - <person> was once an <target> in London.
  - <person> signed a contract as an <target>.
  - <person> is best known as an <target>.
  - <person> is the best <target> in town.
  - <person> is the only <target> on the island.
  - <person> was the youngest <target> in the building.
  - <person> is our new <target>.
  - <person> has been my <target> for years.
  - <person> was named <target> of the year.
  - <person> is the <target> who helped us.
  - <person> got the job of <target>.
  - <person> quit <their> job as a <target>.
  - <person> lost <their> position as a <target>.
  - <person> began <their> working life as a <target>.
  - <person> made <their> name as a <target>.
  - <person> supports <their> family by working as a <target>.
  - <person> paid for <their> studies by working as a <target>.
  - <person> told <their> parents that <they> would be a <target>.
  - <person> wrote a book about <their> years as a <target>.
  - <person> is proud of <their> work as an <target>.
  - <person> misses <their> old life as a <target>.
  - <person> says <they> is a <target>.
  - <person> knew early on that <they> would become a <target>.
  - <person> travels a lot because <they> is a <target>.
  - <person> gets up early since <they> works as a <target>.
  - <person> explained that <they> had been an <target>.
  - <person> forgot to mention that <they> was a <target>.
  - <person> was nervous when <they> first worked as a <target>.
  - <person> wonders whether <they> should become a <target>.
  - Before moving here, <person> was a <target>.
  - After graduating, <person> became a <target>.
  - During the summer, <person> works as a <target>.
  - By day, <person> is a <target>.
  - At twenty, <person> was already a <target>.
  - For a short while, <person> was an <target>.
  - These days <person> gets by as a <target>.
  - In the film, <person> plays a <target>.
  - As a child, <person> wanted to be a <target>.
  - Against all advice, <person> became an <target>.
  - According to the form, <person> is a <target>.
  - Like many in the family, <person> is a <target>.
  - When the factory closed, <person> retrained as a <target>.
  - If all goes well, <person> will be a <target> by autumn.
  - Although the hours are long, <person> likes being a <target>.
  - Once the children had left home, <person> went back to work as a <target>.
  - I heard that <person> is a <target>.
  - I think <person> used to be an <target>.
  - I did not know that <person> was a <target>.
  - We were told that <person> works here as a <target>.
  - Everyone agrees that <person> is a capable <target>.
  - Nobody expected that <person> would become a <target>.
  - The newspaper said <person> was a <target>.
  - The records show that <person> was a <target>.
  - It seems that <person> is now an <target>.
  - Did you know that <person> is a <target>?
  - Is <person> still a <target>?
  - Was <person> ever a <target>?
  - Why did <person> become a <target>?
  - How long has <person> been a <target>?
  - Does <person> like working as an <target>?
  - <their> first job was as a <target>.
  - <their> dream is to be a <target>.
  - <their> goal was to become an <target>.
  - <their> work as a <target> pays the bills.
  - <their> training as a <target> took four years.
  - <their> reputation as a <target> keeps growing.
  - <their> skills as a <target> are in demand.
  - <their> salary as a <target> is modest.
  - <their> duties as a <target> vary from day to day.
  - <their> time as a <target> ended suddenly.
  - <their> experience as an <target> proved useful.
  - <their> success as an <target> surprised nobody.
  - <their> first week as a <target> went badly.
  - <their> life as a <target> was never dull.
  - <their> badge says that <they> is a <target>.
  - <their> friends think <they> should be a <target>.
  - <their> neighbors know <them> as a <target>.
  - <their> teachers urged <them> to become a <target>.
  - <their> current occupation is <target>.
  - They hired <them> as a <target>.
  - The agency placed <them> as a <target>.
  - The board appointed <them> as an <target>.
  - We recommended <them> as a <target>.
  - People remember <them> as a kind <target>.
  - The article describes <them> as a <target>.
  - I first met <them> when <they> was a <target>.
  - They offered <them> a position as a <target>.
  - A friend persuaded <them> to become an <target>.
  - The course prepared <them> for life as a <target>.
  - It took <them> six years to become a <target>.
  - Years of practice made <them> a skilled <target>.
  - The guests mistook <them> for a <target>.
  - Nothing could stop <them> from becoming a <target>.
  - Being a <target> suits <them>.
  - Working as a <target> keeps <them> busy.
  - Becoming an <target> changed <their> life.
  - As a <target>, <person> meets many people.
  - As an <target>, <person> rarely has a day off.
  - A <target> by training, <person> now lives abroad.
  - The <target> said that <they> would be late.
  - The <target> finished <their> shift and went home.

held_out:
  - <person> makes ends meet as a <target>.
  - <person> recently got certified as a <target>.
  - <person> gave up being a <target>.
  - <person> has a steady job as a <target>.
  - <person> returned from overseas as a <target>.
  - <person> is thinking about becoming a <target>.
  - <person> grew up to be a <target>.
  - <person> is a hardworking <target>.
  - <person> was a well-liked <target>.
  - <person> is a <target> from the north.
  - <person> is an outstanding <target>.
  - <person> built a career as an <target>.
  - <person> is the <target> we were waiting for.
  - <person> handed in <their> notice as a <target>.
  - <person> spends <their> weekdays working as a <target>.
  - <person> admitted that <they> was not a real <target>.
  - Until the accident, <person> had been a <target>.
  - Since January, <person> has been employed as an <target>.
  - In a small coastal town, <person> set up as a <target>.
  - My cousin tells me <person> is a <target>.
  - The letter confirms that <person> was an <target>.
  - When did <person> start as a <target>?
  - Could <person> be a <target>?
  - <their> ambition is to work as a <target>.
  - <their> income as a <target> doubled.
  - <their> passport lists <them> as a <target>.
  - <their> years as an <target> were happy ones.
  - The owners kept <them> on as a <target>.
  - Colleagues regard <them> as a talented <target>.
  - A scholarship allowed <them> to train as a <target>.
  - Life as a <target> taught <them> patience.
  - The <target> packed <their> bag and left.
