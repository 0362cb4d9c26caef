"""Warns after an edit that leaves calls, uses or implementers behind, and words them as findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from hints.quoting import code, plain
from hints.situation import Hint, Situation
from hints.wording import counted
from store.sessions.events import Finding, Misfit, Reshaped
from store.sessions.parts.contracts import Contracts

MAX_CHARACTERS = 4000
"""The warning has room for about a hundred sites.

It is outside the hint budget, as each site named is a failure saved.
"""
MAX_SYMBOLS = 12
"""The most changes that one warning spells out. The rest are counted."""
SPELLED_OUT = 30
"""With more sites than this, a file's path is given once for all its lines."""
_SEE_ALL = "call prepare_change with no symbol for them"
_FATES = {
    "call": "has new parameters",
    "private": "is no longer public",
    "property": "is now a property",
    "async": "is now async",
    "results": "returns a different number of results",
}


def broken_uses(situation: Situation) -> Iterator[Hint]:
    news = [event for event in situation.events if isinstance(event, Reshaped) and event.is_news]
    changes = sorted((each for each in news if each.misfits), key=lambda change: not sure_count(change))
    shown, rest = changes[:MAX_SYMBOLS], changes[MAX_SYMBOLS:]
    lines = [f"{headline(change)}:\n{_sites(change, MAX_CHARACTERS // len(shown))}" for change in shown]
    if rest:
        places = counted(sum(len(change.misfits) + change.omitted for change in rest), "place")
        lines.append(f"{counted(len(rest), 'more change')} left {places} behind: {_SEE_ALL}.")
    if waiting := sum(len(change.waiting) for change in news):
        lines.append(f"There was no time to check what {counted(waiting, 'edited file')} may break: {_SEE_ALL}.")
    if unread := sum(bool(change.unchecked and not change.misfits and not change.waiting) for change in news):
        lines.append(f"The users of {counted(unread, 'changed symbol')} were not all checked: {_SEE_ALL}.")
    if text := "\n".join(lines):
        # Breaking the same calls again, after they were mended, is news again.
        yield Hint(f"{crc32(text.encode('utf-8', 'replace')):08x}@{situation.session.now.step}", text)


def withdrawn(changes: Sequence[Reshaped]) -> str:
    """Says that the warnings about these changes no longer hold."""
    subjects = list(dict.fromkeys(plain(each.path) if each.check else _subject(each) for each in changes))
    rest = [f"{len(subjects) - MAX_SYMBOLS} more"] * (len(subjects) > MAX_SYMBOLS)
    return f"Your later edits have mended what was said above of {', '.join([*subjects[:MAX_SYMBOLS], *rest])}."


def sure_count(change: Reshaped) -> int:
    """Counts the places that a change has surely broken. The sure ones are kept first, so the last kept one tells."""
    sure = sum(misfit.sure for misfit in change.misfits)
    return sure + change.omitted * (sure == len(change.misfits))


def headline(change: Reshaped) -> str:
    count = sure_count(change)
    if change.check:
        return f"{plain(change.path)} has {counted(count, 'new error')}"
    kinds = [misfit.kind for misfit in change.misfits if misfit.sure or not count]
    fates = " and ".join(dict.fromkeys(_fate(change, kind) for kind in kinds))
    noun = "implementer" if set(kinds) == {"implementer"} else "use"
    uses = "at least " * bool(change.unchecked) + counted(count or len(change.misfits) + change.omitted, noun)
    verb = "may no longer fit" if not count else "no longer fits" if count == 1 else "no longer fit"
    return f"{_subject(change)} {fates}, and {uses} {verb}"


def findings_of(change: Reshaped) -> list[Finding]:
    """Words each of a change's misfits as a finding that stands alone."""
    return [
        Finding(
            _kind(change, each), each.sure, each.path, each.line, _reason(change, each), change.key * (not change.check)
        )
        for each in change.misfits
    ]


def standing_findings(changes: Iterable[Reshaped]) -> list[Finding]:
    """Words the misfits of several changes. A place is named once for a symbol that two files declare, as in C."""
    found: dict[object, Finding] = {}
    for finding in (each for change in changes for each in findings_of(change)):
        found.setdefault(finding._replace(reason=finding.symbol or finding.reason), finding)
    return list(found.values())


def unchecked_in(contracts: Contracts, *, with_unlisted: bool = True) -> list[str]:
    """Says what the findings of the open changes leave out, in phrases with their counts."""
    changes = contracts.open()
    counts = (
        (sum(change.omitted for change in changes) * with_unlisted, "more place", "not listed"),
        (sum(len(change.waiting) for change in changes), "edited file", "for lack of time"),
        (
            sum(bool(change.unchecked and not change.check) for change in changes),
            "changed symbol",
            "with users that were not read",
        ),
        (
            len({change.path for change in changes if change.unchecked and change.check and not change.waiting}),
            "edited file",
            "with new names that there was no time to look up",
        ),
        (contracts.forgotten, "earlier change", "no longer followed"),
    )
    return [f"{counted(count, noun)} {cause}" for count, noun, cause in counts if count]


def site_lines(misfits: Sequence[Misfit]) -> list[str]:
    """Returns one line for each reason, or among many sites, for each reason and file."""
    is_few = len(misfits) <= SPELLED_OUT
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for misfit in sorted(misfits, key=lambda each: not each.sure):
        group = groups[f"{'possibly: ' * (not misfit.sure)}{misfit.reason}", "" if is_few else misfit.path]
        group.append(f"{plain(misfit.path)}:{misfit.line}" if is_few or not group else str(misfit.line))
    return [f"{', '.join(sites)}: {plain(reason, 300)}" for (reason, _), sites in groups.items()]


def _subject(change: Reshaped) -> str:
    return f"{code(change.key)} ({plain(change.path)})" if change.key else plain(change.path)


def _fate(change: Reshaped, kind: str) -> str:
    if change.successor:
        return f"is now {code(change.successor)}"
    if change.moved_to:
        return f"has moved to {plain(change.moved_to)}"
    if change.removed:
        return "has left its package" if change.digest and not change.key and change.packages else "is gone"
    if kind in _FATES:
        return _FATES[kind]
    if change.is_added:
        return "is now required"
    is_retyped = any(each.inputs or each.output for each in change.original)
    is_called = any(misfit.kind == "call" for misfit in change.misfits)
    return "has a new signature" if is_retyped and not is_called else _FATES["call"]


def _kind(change: Reshaped, misfit: Misfit) -> str:
    kind = misfit.kind or ("removed" if change.removed else "call")
    return kind if kind != "removed" else "renamed" if change.successor else "moved" if change.moved_to else kind


def _reason(change: Reshaped, misfit: Misfit) -> str:
    if change.check:
        return misfit.reason
    doubt = "" if misfit.sure else ", which may break this"
    is_use = _kind(change, misfit) in ("removed", "renamed", "moved")
    return f"{_subject(change)} {_fate(change, misfit.kind)}{doubt}: {'still ' * is_use}{misfit.reason}"


def _sites(change: Reshaped, room: int) -> str:
    misfits = sorted(change.misfits, key=lambda each: not each.sure)
    shown = len(misfits)
    while len(text := "\n".join(f"- {line}" for line in site_lines(misfits[:shown]))) > room and shown > 1:
        shown -= 1 + shown // 20
    more = len(misfits) - shown + change.omitted
    rest = [f"{more} more"] * bool(more) + [f"{counted(change.unchecked, 'file')} not checked"] * bool(change.unchecked)
    return f"{text}\n- {' and '.join(rest)}: {_SEE_ALL}" if rest else text
