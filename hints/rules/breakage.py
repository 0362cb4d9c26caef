"""Warns after an edit that leaves calls or overrides behind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from zlib import crc32

from hints.findings import Finding
from hints.quoting import code, plain
from hints.situation import Hint, Situation
from hints.wording import counted
from store.sessions.events import Misfit, Reshaped

MAX_CHARACTERS = 4000
"""The warning has room for about a hundred sites.

It is outside the hint budget, as each site named is a failure saved.
"""
SPELLED_OUT = 30
"""With more sites than this, a file's path is given once for all its lines."""


def broken_uses(situation: Situation) -> Iterator[Hint]:
    changes = [event for event in situation.events if isinstance(event, Reshaped) and event.is_news and event.misfits]
    if changes:
        room = MAX_CHARACTERS // len(changes)
        text = "\n".join(f"{headline(change)}:\n{_sites(change, room)}" for change in changes)
        # Breaking the same calls again, after they were mended, is news again.
        yield Hint(f"{crc32(text.encode('utf-8', 'replace')):08x}@{situation.session.now.step}", text)


def headline(change: Reshaped) -> str:
    if change.check:
        return f"{plain(change.path)} has {counted(len(change.misfits), 'new error')}"
    subject = f"{code(change.key)} ({plain(change.path)})" if change.key else plain(change.path)
    if change.successor:
        fate = f"is now {code(change.successor)}"
    else:
        fate = "is gone" if change.removed else "has new parameters"
    count = len(change.misfits)
    uses = "at least " * bool(change.unchecked) + counted(count, "use")
    return f"{subject} {fate}, and {uses} no longer {'fits' if count == 1 else 'fit'}"


def findings_of(change: Reshaped) -> list[Finding]:
    """Turns a change's misfits into sure findings."""
    if change.check:
        return [Finding(each.kind, each.sure, each.path, each.line, each.reason) for each in change.misfits]
    subject = code(change.key) if change.key else plain(change.path)
    kind = "removed" if change.removed else "call"
    return [
        Finding(kind, True, each.path, each.line, f"{subject}: {each.reason}", change.key) for each in change.misfits
    ]


def site_lines(misfits: Sequence[Misfit]) -> list[str]:
    """Returns one line for each reason, or among many sites, for each reason and file."""
    is_few = len(misfits) <= SPELLED_OUT
    groups: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for misfit in misfits:
        group = groups[misfit.reason, "" if is_few else misfit.path]
        group.append(f"{plain(misfit.path)}:{misfit.line}" if is_few or not group else str(misfit.line))
    return [f"{', '.join(sites)}: {plain(reason)}" for (reason, _), sites in groups.items()]


def _sites(change: Reshaped, room: int) -> str:
    shown = len(change.misfits)
    while len(text := "\n".join(f"- {line}" for line in site_lines(change.misfits[:shown]))) > room and shown > 1:
        shown -= 1 + shown // 20
    rest = [f"{len(change.misfits) - shown} more"] if shown < len(change.misfits) else []
    rest += [f"{counted(change.unchecked, 'file')} not checked in full"] if change.unchecked else []
    return f"{text}\n- {' and '.join(rest)}: call prepare_change with no symbol for them" if rest else text
