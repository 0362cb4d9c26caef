"""Lists the terms of the trade that a plain English word may point to, such as `throttle` for `slow`."""

_LINES = """
    account person people visitor customer > user client
    address > url uri ip addr host
    ancestor > parent base super
    answer > response reply return
    app > application
    ask question > prompt confirm query input
    attach > add bind enrich
    automatic automatically > auto
    avoid prevent stop > skip guard block check
    background > async thread worker daemon
    bad wrong broken > invalid error corrupt fail malformed
    beginning > prefix start head
    big large huge > size max limit
    binary > byte
    blank space > whitespace empty padding strip
    bound between > range clamp min max
    box popup > dialog modal
    browser > client agent http
    bunch group > batch chunk bulk
    cap exceed > limit max quota
    capital > upper case
    change > mutate diff patch dirty
    character letter > char rune
    colour > color ansi style
    coloured colored > ansi style highlight
    complain > error raise warning
    computer machine > host node
    concurrent parallel simultaneously > thread lock pool worker
    continue > resume
    crash > exception panic fatal error
    cut shorten > truncate trim split
    dangerous harmful malicious untrusted > unsafe safe sanitize security
    date day > time timestamp
    delay pause > sleep timeout backoff
    destination > sink target output
    different difference > diff delta
    disk > file storage persist
    draw paint > render
    early ahead beforehand > pre eager
    element > item node entry
    empty nothing > null none nil noop
    ending > suffix
    entry > record item
    erase wipe forget discard throw > delete clear purge evict
    example > sample demo
    extension addon > plugin
    fake pretend dummy simulate > mock stub
    fast quick quicker faster speed > cache optimize performance
    fill > populate
    finished ended > done complete close
    first > initial head
    fix mend salvage > repair recover
    flag switch > option
    forbid forbidden > deny disallow
    forever infinite endless > loop cycle recursion depth
    give hand > return provide pass
    guess > infer detect heuristic
    happen > event
    help > usage
    hold keep remember > store cache state
    hook > callback handler listener
    ignore omit > skip exclude filter
    immutable unchangeable > frozen readonly const
    inherit > extend base parent
    input > argument param stdin
    integer > int
    interrupt ctrl > signal sigint
    key secret > token credential
    kind sort > type
    label > name tag title
    language translation > locale i18n gettext
    last final > end tail
    later postpone > defer lazy
    link > url href
    list > array slice sequence
    login logon > auth session credential
    logout > session signout
    loop repeat > iterate iter
    mark > flag tag
    match > regex pattern glob
    measure > metric count calculate
    memory ram > mem alloc heap
    missing absent > exist found undefined
    mistake problem > error issue
    money price > currency amount cost
    move > rename transfer migrate
    nested deep > recursive depth
    network internet web > http socket url
    notify > event emit signal
    number > int float numeric
    often > interval frequency rate
    old outdated obsolete > stale deprecated legacy expired
    os > platform windows darwin linux
    overwrite > override replace
    page > html view template
    performance > profile benchmark
    picture photo > image thumbnail
    piece portion > chunk segment block fragment
    placeholder > token template variable
    position > offset index location
    print > write echo stdout
    program tool > command cli process
    quiet quieter silent silence > suppress level verbose
    random randomness > rand entropy seed
    recognise > detect match parse
    record > log track
    reuse reusable > cache pool
    right correct > valid
    row > line record
    rule > policy check
    safe > secure guard
    scan walk > iterate traverse visit
    score > rating rank evaluation
    scratch > temp tmp
    screen > terminal console display
    separate divide > split
    separator > delimiter sep
    setting > config option preference
    shell terminal > console tty
    size > length bytes
    slow > throttle rate delay timeout
    spreadsheet > csv
    startup boot > init bootstrap main
    step > stage phase
    suggestion typo > similar close distance hint
    tidy > clean normalize format
    together > join concat merge
    top > root head
    trace > traceback stack
    try attempt > retry
    twice repeated > duplicate dedupe unique
    unescape > decode unquote
    unused > dead
    upgrade > migrate version
    upload attachment > multipart file
    verbosity > level verbose
    word > token term
    wrap > proxy decorator
"""
"""The words before the arrow point to those after it, and not the other way round."""


def related_words() -> list[tuple[list[str], list[str]]]:
    sides = (line.partition(">") for line in _LINES.strip().splitlines())
    return [(plain.split(), terms.split()) for plain, _, terms in sides]
