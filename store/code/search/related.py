"""Lists the terms of the trade that a plain English word may point to, such as `throttle` for `slow`."""

_LINES = """
    abbreviation shorthand nickname > alias short
    account person people visitor customer > user client
    accumulate gather > collect aggregate append buffer
    additional > option append
    address > url uri ip addr host
    adjacent neighbour > next prev sibling
    adjust tweak > set update
    administrator > staff superuser
    age > expire ttl stale
    align > pad width indent
    alphabetical arrange rank > sort order
    amount quantity > count total size
    ancestor > parent base super
    announce inform alert > notify warn message
    answer > response reply return
    app > application
    ask question > prompt confirm query input
    assemble compose > build create join
    attach > add bind enrich
    automatic automatically > auto
    available > list registry
    avoid prevent stop > skip guard block check
    background > async thread worker daemon
    backwards > reverse
    bad wrong broken > invalid error corrupt fail malformed
    badly malformed garbled damaged mangled > corrupt invalid
    ban blacklist > deny block
    beginning > prefix start head
    big large huge > size max limit
    binary > byte
    blank space > whitespace empty padding strip
    borrow lend > acquire pool
    bound between > range clamp min max
    box popup > dialog modal
    bracket parenthesis brace > paren delimiter
    browser > client agent http
    bunch group > batch chunk bulk
    bundle > zip tar pack
    burst flood > debounce throttle batch
    bypass > skip
    cap exceed > limit max quota
    capital > upper case
    change > mutate diff patch dirty
    character letter > char rune
    charset > encoding
    circular > cycle recursive
    clash collide > conflict duplicate
    classify > kind category detect
    cli > arg flag command
    clock > time timer
    collapse coalesce > merge dedup fold
    colour > color ansi style
    coloured colored > ansi style highlight
    compatible > compat legacy
    complain > error raise warning
    computer machine > host node
    concurrent parallel simultaneously > thread lock pool worker
    confidential sensitive private > secret redact mask
    continue > resume
    convention > style naming
    corner > edge
    crash > exception panic fatal error
    credential password > auth secret
    customise customize > option override plugin
    cut shorten > truncate trim split
    dangerous harmful malicious untrusted > unsafe safe sanitize security
    dash hyphen > kebab
    date day > time timestamp
    deadline > timeout
    decompress unpack > inflate extract unzip
    delay pause > sleep timeout backoff
    delegate forward relay > proxy dispatch
    demand mandatory compulsory obligatory > required
    deprecated > legacy obsolete
    description explanation > help doc summary
    destination > sink target output
    detach > daemon background fork
    different difference > diff delta
    digit > number numeric
    disallow refuse > invalid error
    disk > file storage persist
    distinguish > detect kind
    distribute > shard partition balance
    domain site > host origin
    downgrade > rollback
    draw paint > render
    duration elapsed > time timeout
    earlier prior > previous last old
    earliest oldest > first min
    early ahead beforehand > pre eager
    element > item node entry
    empty nothing > null none nil noop
    encrypt scramble > cipher crypto tls ssl
    ending > suffix
    enforce > check require validate
    entry > record item
    erase wipe forget discard throw > delete clear purge evict
    example > sample demo
    exclude > ignore skip filter omit
    exhaust > limit eof empty
    expensive costly > cost cache
    expose publish > export public
    extension addon > plugin
    external > plugin vendor
    extract > parse get
    fail > error exception
    fake pretend dummy simulate > mock stub
    fast quick quicker faster speed > cache optimize performance
    fill > populate
    fingerprint > hash digest
    finished ended > done complete close
    fire > emit event dispatch
    first > initial head
    fix mend salvage > repair recover
    flag switch > option
    forbid forbidden > deny disallow
    forever infinite endless > loop cycle recursion depth
    forge tamper spoof > sign verify csrf
    fraction decimal > float
    freeze > immutable readonly
    gap hole > missing empty
    giant oversized > large max limit
    give hand > return provide pass
    glue stitch > join concat
    gradually incrementally > stream chunk
    grow enlarge > resize capacity expand
    guess > infer detect heuristic
    handshake > connect tls
    happen > event
    harmless > safe
    heading > header title
    healthy alive > health ping
    height > rows size
    help > usage
    highlight > color style
    hold keep remember > store cache state
    hook > callback handler listener
    readable friendly > humanize pretty format
    identify > id detect
    idle inactive > timeout
    ignore omit > skip exclude filter
    illegal > invalid
    immutable unchangeable > frozen readonly const
    incoming > request input receive
    indentation > indent
    independent isolated > sandbox scope
    inherit > extend base parent
    input > argument param stdin
    insensitive > lower fold case
    inspect examine > check scan
    integer > int
    intercept > hook middleware
    internal > private self
    interrupt ctrl > signal sigint
    job chore > task worker
    key secret > token credential
    kind sort > type
    label > name tag title
    language translation > locale i18n gettext
    last final > end tail
    later postpone > defer lazy
    latest newest recent > last current version
    leak > close release
    lenient forgiving relaxed > strict
    lifetime > ttl expire
    likeness similarity > distance fuzzy
    link > url href
    list > array slice sequence
    login logon > auth session credential
    logout > session signout
    loop repeat > iterate iter
    mark > flag tag
    match > regex pattern glob
    measure > metric count calculate
    memory ram > mem alloc heap
    middle > mid center
    missing absent > exist found undefined
    mistake problem > error issue
    mistype misspell > suggest fuzzy typo similar
    modification > mutate dirty
    money price > currency amount cost
    move > rename transfer migrate
    nested deep > recursive depth
    network internet web > http socket url
    newline > eol crlf line
    noop > null silent nop
    normalise standardise canonical > normalize
    notify > event emit signal
    nowhere > null discard
    number > int float numeric
    obtain retrieve grab > get fetch
    occurrence > match count
    offending culprit > error
    often > interval frequency rate
    old outdated obsolete > stale deprecated legacy expired
    os > platform windows darwin linux
    outcome verdict > result status
    outgoing > response output send
    overlap > intersect range
    overwrite > override replace
    pack squeeze shrink > compress deflate compact
    page > html view template
    partial incomplete unfinished > pending
    peek > lookahead
    performance > profile benchmark
    periodically regularly > interval tick timer
    permanent durable > persist sync
    picture photo > image thumbnail
    piece portion > chunk segment block fragment
    placeholder > token template variable
    plural > count inflect
    position > offset index location
    precedence > priority order
    predefined > builtin default
    prefer preferred > priority best
    preference > config setting
    preview rehearse > dry
    print > write echo stdout
    program tool > command cli process
    progress > status percent
    propagate spread > forward inherit
    propose recommend > suggest hint
    protect shield > guard safe secure
    purge reclaim > gc cleanup free
    quiet quieter silent silence > suppress level verbose
    random randomness > rand entropy seed
    readonly > frozen immutable
    rebuild recreate regenerate > refresh reload
    recognise > detect match parse
    record > log track
    recursion > depth nested
    redirect moved > location
    redo replay > recover log
    remaining leftover > rest
    remark > note annotation
    reorder shuffle > sort random
    rerun > reload watch
    restart > reset reload
    restrict confine > limit allow filter
    resume > continue range
    retain preserve > save
    reuse recycle > pool
    reuse reusable > cache pool
    rewind > seek reset
    right correct > valid
    row > line record
    rule > policy check
    safe > secure guard
    scan walk > iterate traverse visit
    score > rating rank evaluation
    scratch > temp tmp
    screen > terminal console display
    seal > sign freeze
    separate divide > split
    separator > delimiter sep
    setting > config option preference
    shell terminal > console tty
    shortcut > alias
    size > length bytes
    slow > throttle rate delay timeout
    small tiny > min size
    snippet excerpt > fragment source
    spreadsheet > csv
    starter skeleton boilerplate > init template scaffold
    startup boot > init bootstrap main
    step > stage phase
    subset > filter pick select
    suggestion typo > similar close distance hint
    summarise overview > summary report
    supply > provider
    surround enclose > wrap
    swallow > ignore suppress catch
    syntax grammar > parse lexer
    tally > count
    threshold ceiling > limit max
    tidy > clean normalize format
    together > join concat merge
    tokenise > lexer token scan
    tolerate > allow support
    top > root head
    trace > traceback stack
    trailing > suffix end trim
    transfer > download upload copy
    transient > retry temp
    trust > verify cert safe
    try attempt > retry
    twice repeated > duplicate dedupe unique
    unchanged > same dirty modified
    undefined unset > missing default
    undo > inverse revert
    unescape > decode unquote
    unexpected > error unknown
    unknown unrecognised > invalid undefined
    unprintable > binary
    unused > dead
    upgrade > migrate version
    upload attachment > multipart file
    uppercase lowercase > upper lower case
    variant flavour > kind type
    verbatim > raw
    verbosity > level verbose
    visible > show hidden
    waiting > pending queue
    wildcard > glob pattern
    word > token term
    wrap > proxy decorator
"""
"""The words before the arrow point to those after it, and not the other way round."""


def related_words() -> list[tuple[list[str], list[str]]]:
    sides = (line.partition(">") for line in _LINES.strip().splitlines())
    return [(plain.split(), terms.split()) for plain, _, terms in sides]
