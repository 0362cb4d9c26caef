"""Lists the irregular forms of English words, and the words that code uses for one another."""

IRREGULAR = dict(
    pair.split(":")
    for pair in """
    began:begin begun:begin bound:bind broke:break broken:break built:build caught:catch children:child chose:choose
    chosen:choose drawn:draw found:find frozen:freeze given:give held:hold hidden:hide indices:index kept:keep lost:lose
    made:make meant:mean overridden:override ran:run rewritten:rewrite sent:send shown:show taken:take thrown:throw
    undone:undo written:write wrote:write
    """.split()
)
"""Forms that stemming does not bring back to their word."""

_GROUPS = """
    add append insert register; allow permit grant; argument arg parameter param; attribute attr property prop field;
    authenticate authentication auth login signin; authorize permission; begin start launch spawn init;
    build create make construct generate; cache memoize; calculate compute; call invoke; cancel abort interrupt;
    change modify update edit alter; check validate verify ensure; choose select pick decide determine resolve;
    clean cleanup prune purge; close shutdown exit quit; combine merge join; command cmd; compare diff equal;
    complain warn flag report;
    expand resolve substitute interpolate; compress compact zip gzip; configuration config settings options conf;
    connection conn connect; context ctx; convert transform turn translate; copy clone duplicate; count number num;
    database db; default fallback; delete remove drop erase; dependency dep; destination dest target;
    directory dir folder; disable suppress ignore skip; document doc documentation; download fetch;
    duplicate similar identical; email mail; enable activate; encode serialize marshal dump;
    decode deserialize unmarshal parse; environment env; error exception err failure; escape quote sanitize;
    execute run exec; expire expiry timeout ttl; figure determine infer detect; find lookup search locate discover;
    finish complete end; format render; function func fn; hash digest checksum; hide mask redact;
    identifier id; image img picture; information info metadata; initialize init setup; internationalization i18n;
    keyboard key keypress; length len size; limit maximum max cap; list enumerate; load read; lock mutex;
    log logger; manager mgr; message msg; minimum min; notice detect recognize; order sort; output print;
    package pkg; password passwd pwd credential; previous prev last; reference ref; regex regexp pattern;
    reject deny refuse block forbid; replace substitute swap; repository repo; request req; response resp reply;
    restore recover revert undo rollback; retry backoff; save store persist write; schedule queue; send emit dispatch;
    shorten truncate trim; show display render print; source src; specification spec; statistics stats metrics;
    stop halt kill terminate; string str text; synchronize sync; temporary temp tmp; utility util helper;
    variable var; wait sleep delay; watch monitor observe
"""
"""Each group's words stand in for one another. They belong to programming at large, and to no one project."""


def synonym_groups() -> list[list[str]]:
    return [group.split() for group in _GROUPS.split(";")]
