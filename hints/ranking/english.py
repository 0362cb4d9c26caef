"""Tells the words that anybody might type from those that point at some code. Only a prompt loads it."""

from functools import lru_cache

from store.code.model.words import FILLER

CHATTER = frozenset(
    """
    able above actual add address ahead almost already alright always another anyway apply around ask awesome back bad
    basically because below best better bit branch break broke broken bug build cannot cant case change check clean com
    comment commit continue cool correct couldn create current currently debug did didn didnt doesn doesnt don dont down
    easy enough ensure error even everything exactly example except expect explain fail fair feature feedback feel few
    figure file find fine finish first fix follow found get github give go gone good got great guess hello help hey hi
    hmm hold however http https idea improve isn issue keep last later leave left let lets lgtm line little ll lot made
    main master may mean merge mind move new next nice nope note nothing now off ok okay old once open option org
    otherwise perfect phase plan pls possible pr probably problem proceed project properly pull push put question quick
    ran rather re read ready reason remove repo request result review right run said say second seem sense set shouldn
    show since sorry sound start step stuff suggest sure talk task test thank think thought time tried try two
    understand update use user using ve verify wait wasn went won work worth would wouldn write wrong www yeah yep yes
    """.split()
)
"""People steer any work with these words, so sharing one with a request is no reason to name a file."""
EVERYDAY = frozenset(
    """
    accept access account across act action active activity adapt adjust admin advance advice affect age agent agree
    alert alias align allow alone along amount analysis analyze answer app appear append application approach approve
    area argument array arrive article aside assert asset assign assume attach attempt attribute audit author auto
    available average avoid await aware away background backup balance bar base basic batch become begin behavior
    behaviour behind believe big bind black blank block blue board body book boolean border bottom bound box bring
    browser buffer bundle business busy button buy byte cache calculate calendar call callback cancel capture card care
    carry cart catch category cause cell center certain chain chance channel chapter character charge chart chat child
    children choice choose chunk circle city claim class clear click client clock clone close cloud cluster collect
    collection color column combine command common company compare compile complete complex component compose compute
    concept concern condition config configuration configure confirm conflict connect connection consider consistent
    console constant construct consume contact contain container content context control conversation convert copy core
    corner cost count counter country course cover crash credit criteria critical cross cursor custom customer cut cycle
    daily dark dashboard data database date day dead deal decide decision declare decode deep default define definition
    delay delete deliver demo depend dependency deploy depth describe description design desktop detail detect determine
    develop development device dialog dict dictionary diff difference different direct direction directory disable
    discover discuss disk dispatch display distance doc document documentation domain double download draft drag draw
    drive driver drop dry due dump duplicate duration during early edge edit editor effect effort element email emit
    empty enable encode end engine enter entire entity entry environment equal escape estimate evaluate event exact
    exception exclude execute exist exit expand experience expire explicit explore export expose expression extend
    extension external extra extract face fact factor factory failure fall fallback false family far fast feed fetch
    field fill filter final fit five flag flat float flow flush focus folder font foot footer force forget fork form
    format forward four frame free fresh front full function future game gap gather general generate generic global goal
    grant graph green grid ground group grow guard guide half hand handle handler hard hash head header health hear
    heavy height hidden hide high highlight hint history hit home hook hope host hot hour house human icon id identify
    identity ignore image impact import important include increase indent index indicate info information init initial
    initialize inline inner input insert inspect install instance instruction integer integration intend interest
    interface internal interval invalid invoke item job join jump key kill kind label land language large late latest
    launch layer layout lead leaf learn least length less letter level library life light limit link list listen load
    local location lock log login long lookup loop lose loss low machine mail maintain major manage manager manual map
    margin mark market match matter max maximum measure media meet member memory mention menu message meta method metric
    middle migrate migration min minimum minor minute miss mix mobile mock mode model modify module moment money monitor
    month mount multiple name native natural navigate near negative nest network node noise none normal notice notify
    null number object observe offer offset operation operator order origin original outer outline output outside
    overall override overview owner pack package pad page paint pair panel paper paragraph parallel parameter parent
    parse parser partial pass password past paste patch path pattern pause pay payment peek pending people per percent
    perform performance period permission persist person phone pick picture piece pin pipe pipeline plain platform play
    player plugin plus point policy poll pool pop port position positive post power prefer prefix prepare present press
    pretty prevent preview previous price primary print priority private probe process produce product production
    profile program progress prompt proper property propose protect protocol provide provider proxy public publish pure
    purpose quality query queue quiet quit quote raise random range rank rate raw reach reader real receive recent
    record recover red redirect reduce refactor refer reference reflect refresh region register registry regular reject
    relate relation relative release relevant reload remain remember remote rename render repair repeat replace reply
    report repository represent require requirement research reset resize resolve resource respond response rest restart
    restore resume retry return reuse reverse revert role room root round route router row rule runner safe sample save
    scale scan scenario scene schedule schema scope score screen script scroll search secret section secure security
    seed seek segment select selection self send sentence separate sequence series serve server service session setting
    setup several shape share sheet shell shift ship shop short side sign signal signature silent similar simple single
    site situation size skill skip sleep slice slide slot slow small snapshot social solid solution solve sort source
    space span speak spec special specific speed spend split spot stable stack stage stand standard state statement
    static stats status stay stick stop storage store story strategy stream strict string strip strong structure study
    style subject submit success suite sum summary supply support surface swap switch symbol sync syntax system tab
    table tag tail target team template term terminal text theme third thread three throw tick ticket timeout timer tip
    title today todo together toggle token tool top topic total touch trace track trade train transaction transfer
    transform transition translate trash treat tree trigger trim true trust turn type undo union unique unit unknown
    unless upgrade upload upper url usage useful usual util valid validate validation value variable variant vector
    version video view visible visit voice volume walk wall warn warning watch water web website week weight welcome
    white whole wide widget width win window wire wish word worker workflow workspace world worry wrap wrapper writer
    year yield zero zone zoom
    """.split()
)
"""These words may say what a request is about, but are too common to be taken for the name of a symbol."""
ENDINGS = (
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
)


@lru_cache(maxsize=1024)
def is_chatter(word: str) -> bool:
    return word.lower() in FILLER or not CHATTER.isdisjoint(_base_forms(word))


@lru_cache(maxsize=1024)
def is_common(word: str) -> bool:
    return is_chatter(word) or not EVERYDAY.isdisjoint(_base_forms(word))


@lru_cache(maxsize=1024)
def _base_forms(word: str) -> list[str]:
    """Returns what a word may be an inflection of, as `run` for `running`."""
    word = word.lower()
    forms = [word.removesuffix(ending) + restored for ending, restored in ENDINGS if word.endswith(ending)]
    return forms + [form[:-1] for form in forms[1:] if form[-1:] == form[-2:-1]]
