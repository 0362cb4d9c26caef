"""Makes each change through the real hook, one at a time, and sets the warnings beside the compiler's complaints."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from replays.breakage.complaints import Complaint
from replays.breakage.judge import Judge, changed
from replays.breakage.kinds import ASYNC, KINDS, SYNTAX
from replays.breakage.mutations import Mutation
from replays.breakage.places import Places, Site
from sidecar.hook.process import HookRun


class Outcome(NamedTuple):
    changes: int
    broken: dict[Site, str]
    """The kind of complaint at each place."""
    missed: list[Site]
    indirect: list[Site]
    """The broken places, named or not, where neither the code nor the complaint spells a changed name."""
    warned: list[Site]
    unjudged: list[Site]
    false: list[Site]
    notes: list[str]
    """What the compiler said at each missed place, and what we said at each false one."""


def try_changes(kind: str, mutations: Sequence[Mutation], judge: Judge) -> Outcome:
    """Applies the changes, and compares our warnings with the compiler's complaints. The files end as they began.

    The compiler sees all the changes at once, which saves a run for each. One error can hide another, so it sees a
    change again by itself before a warning about that is called false.
    """
    stops_early = judge.language in ("python", "rust")  # At the first file that it cannot parse.
    if kind == SYNTAX and stops_early and len(mutations) > 1:
        return _summed([try_changes(kind, [mutation], judge) for mutation in mutations])
    said = {mutation: dict(_warnings(judge.root, mutation)) for mutation in mutations}
    warned = {site for sites in said.values() for site in sites}
    places, broken = Places(judge.corpus, mutations), dict[Site, Complaint]()
    missed, direct = set(), set()
    for complaint in judge.complaints(mutations):
        sites = places.meant(complaint, flows=kind == ASYNC)
        if complaint.kind in KINDS[kind].counted and not any(_is_rewritten(sites[0], each) for each in mutations):
            broken[sites[0]] = complaint
            missed |= {sites[0]} if warned.isdisjoint(sites) else set()
            if not KINDS[kind].spreads or any(places.spells(sites, complaint, each.name) for each in mutations):
                direct.add(sites[0])
    notes = [f"missed {site.path}:{site.line}: {broken[site].message}" for site in sorted(missed)]
    unjudged, false = set(), set()
    for mutation, sites_said in said.items():
        doubtful = {
            site for site in sites_said if site.path not in judge.paths or (*site, mutation.name) in judge.blind_spots
        }
        doubtful |= {site for site in sites_said if kind == SYNTAX and site.path != mutation.path}
        wrong = sites_said.keys() - _confirmed(kind, mutation, judge.complaints(mutations), places)
        if wrong - doubtful and len(mutations) > 1:
            wrong -= _confirmed(kind, mutation, judge.complaints([mutation]), Places(judge.corpus, [mutation]))
        unjudged |= wrong & doubtful
        false |= wrong - doubtful
        notes += [
            f"false {at.path}:{at.line} after {mutation.name}: {sites_said[at]}" for at in sorted(wrong - doubtful)
        ]
    kinds = {site: complaint.kind for site, complaint in sorted(broken.items())}
    listed = (sorted(each) for each in (missed, broken.keys() - direct, warned, unjudged, false))
    return Outcome._make((len(mutations), kinds, *listed, notes))


def _confirmed(kind: str, mutation: Mutation, complaints: Sequence[Complaint], places: Places) -> set[Site]:
    return {
        site
        for each in complaints
        for site in (*places.meant(each, flows=kind == ASYNC), *places.hidden_by(each, mutation.name))
    }


def _is_rewritten(site: Site, mutation: Mutation) -> bool:
    first, last = mutation.rewritten
    return site.path == mutation.created[0] or (site.path == mutation.path and first <= site.line <= last)


def _summed(outcomes: Sequence[Outcome]) -> Outcome:
    broken = {site: kind for each in outcomes for site, kind in each.broken.items()}
    listed = ([item for each in column for item in each] for column in list(zip(*outcomes, strict=True))[2:])
    return Outcome._make((len(outcomes), broken, *listed))


def _warnings(root: Path, mutation: Mutation) -> Iterator[tuple[Site, str]]:
    """Makes one change in a session of its own, and yields the sites and reasons that the agent is told."""
    session, file, created = f"trial-{time.time_ns()}", root / mutation.path, root / mutation.created[0]
    original = file.read_bytes().decode(errors="replace")
    if mutation.created[0]:
        created.parent.mkdir(exist_ok=True)
        created.write_text(mutation.created[1], encoding="utf-8")
        _hook(root, session, "Write", created, {"type": "create"})
    with changed(root, [mutation]):
        context = _hook(root, session, "Edit", file, {"originalFile": original})
    if mutation.created[0]:
        created.unlink()
        with suppress(OSError):
            created.parent.rmdir()
    for listed, reason in re.findall(r"(?m)^- (\S+:\d+(?:, \S*\d)*): (.*)", context):
        path = ""
        for item in () if reason.startswith("possibly") else listed.split(", "):
            named, _, line = item.rpartition(":")
            if not _is_rewritten(site := Site(path := named or path, int(line)), mutation):
                yield site, reason


def _hook(root: Path, session: str, tool: str, file: Path, response: dict[str, str]) -> str:
    payload = {
        "session_id": session,
        "cwd": str(root),
        "hook_event_name": "PostToolUse",
        "tool_name": tool,
        "tool_input": {"file_path": str(file)},
        "tool_response": response,
    }
    output = HookRun(time.time()).respond("claude", json.dumps(payload).encode)
    return str(json.loads(output)["hookSpecificOutput"]["additionalContext"]) if output else ""
