"""Names the switches, tables and lists that lack the new member of an enumeration or a union."""

from collections.abc import Iterator
from functools import partial

from hints.findings import Finding
from hints.leftovers.listings import MAX_MENTIONS, gaps, reason
from hints.leftovers.members import Growth, grown_sets, short_names
from sidecar.check.context import CheckContext
from sidecar.check.likely.leftovers.search import Probe, possibility, search_of

MAX_SETS = 6
PROBED_SIBLINGS = 12


def new_members(context: CheckContext) -> Iterator[Finding]:
    search = search_of(context)
    grown = [growth for edit in search.edits.values() for growth in grown_sets(edit)]
    context.skip(max(0, len(grown) - MAX_SETS), "extended enumeration", f"beyond the first {MAX_SETS}")
    cause = f"of an enumeration's members, beyond the first {MAX_MENTIONS} in a file"
    on_unread = partial(context.skip, noun="mention", cause=cause)
    for growth in grown[:MAX_SETS]:
        for source in search.matching(_probe(growth), "extended enumeration") or ():
            for line, missing in gaps(growth, source, on_unread):
                yield possibility("new_member", source.path, line, reason(growth, missing))


def _probe(growth: Growth) -> Probe:
    """Asks for the files that have the siblings by their names, by their values, or by their words."""
    siblings, short = growth.siblings[:PROBED_SIBLINGS], short_names(growth)
    return [
        [member.name for member in siblings],
        [member.value or member.name for member in siblings],
        [short[member.name].replace("_", " ") for member in siblings],
    ]
