"""Lists English phrases that mean something else than their words, with the one word that code would use."""

_LINES = """
    at once, same time, side by side > concurrent
    back off > backoff
    bit by bit, one at time > stream
    break down, break up, cut up, split up, chop up > split
    bring back, put back, roll back > restore
    build up, pile up, add up > accumulate
    call off, give up, bail out > abort
    carry on, keep going, pick up where > resume
    carry out > execute
    character set > charset
    clean up, tidy up, tear down > cleanup
    command line > cli
    cut off, cut short > truncate
    do nothing > noop
    fall back > fallback
    figure out, work out, find out > determine
    fill in, plug in > substitute
    get rid, throw away, throw out, take out, take away > remove
    go through, go over, walk through, loop over > iterate
    go wrong, blow up, go down > fail
    hand over, hand off, pass along > forward
    hold back, slow down > throttle
    how long > duration
    how often > interval
    keep track > track
    kick off, spin up, start up, fire off > start
    leave out, left out, filter out, weed out > exclude
    left over > remaining
    line break, line ending > newline
    line up > align
    log out, sign out > logout
    look for, look up, track down > find
    make sure > ensure
    on demand, when needed > lazy
    operating system > os
    opt in, switch on, turn on > enable
    opt out, switch off, turn off > disable
    out of date > stale
    pull out, pick out, pull apart > extract
    put together > build
    regular expression > regex
    run out > exhaust
    set up > setup
    shut down > shutdown
    spread over, spread across > distribute
    stand in > placeholder
    standard error > stderr
    standard input > stdin
    standard output > stdout
    take too long, time out > timeout
    tell apart > distinguish
    third party > external
    try again > retry
    write out, write down > write
"""
"""Any form of a word will do, so `works out` and `worked out` are both `work out`.

Phrases that also occur by chance are left out, as in "logged in the handler" and "passes on Windows".
"""


def phrases() -> list[tuple[list[str], str]]:
    sides = (line.partition(">") for line in _LINES.strip().splitlines())
    return [(phrase.split(), word.strip()) for written, _, word in sides for phrase in written.split(",")]
