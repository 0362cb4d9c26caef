"""Gathers evidence from what the agent searched for and ran, and from the files that were spoken of."""

from collections.abc import Collection, Container, Sequence
from math import log1p, sqrt

from hints.quoting import code as code_span
from hints.ranking.evidence import Clue, Evidence
from hints.ranking.mentions import (
    MAX_NAMESAKES,
    definitions,
    dotted_names,
    looks_like_code,
    meant_by,
    named_files,
    named_module,
)
from hints.ranking.names import base_name
from store.code.model.view import CodeView
from store.sessions.parts.trail import Trail
from store.sessions.session import Session

FADE = 0.75
"""A search counts for this much, against the one after it."""
PASSED_OVER = 0.6
"""A search fades by this for each file that the agent has opened since, in preference to the rest of its hits."""
NAMED_SEARCHES = 3
NAMES_PER_SEARCH = 3
QUERY_SHOWN = 40
TURN_FADE = 0.4
"""What was said or found counts for this much after each further prompt."""
SPOKEN_OF = {
    "prompt": "the request names this file",
    "answer": "named in your earlier answer",
    "report": "named in a subagent's report",
    "plan": "named in your plan",
    "failure": "named by a failed run",
}


def note_searches(evidence: Evidence, session: Session, code: CodeView) -> None:
    trail = session.trail
    for age, search in enumerate(reversed(trail.searches)):
        weight = FADE**age * PASSED_OVER ** max(0, trail.arrivals - search["arrivals"] - 1)
        weight *= TURN_FADE ** (session.now.turn - search["turn"])
        query = search["query"]
        found = Clue(f"found by your search for {code_span(query, QUERY_SHOWN)}" if query else "shown to you earlier")
        for path in search["hits"]:
            evidence.note("search.hit", path, weight / sqrt(len(search["hits"])))
            evidence.note("search.hits", path, min(1.0, evidence.signals[path].get("search.hits", 0.0) + 1 / 3))
            evidence.explain("search", path, found)
        if search["turn"] == session.now.turn:
            _note_list(evidence, "search", search["hits"], session.files.opened, trail)
        if search["scope"] and code.file(search["scope"]):
            evidence.note("search.inside", search["scope"], sqrt(weight))
            evidence.explain("search", search["scope"], Clue("you searched in it"))
        if age < NAMED_SEARCHES:
            names = [parts[-1] for parts in dotted_names(search["query"]) if looks_like_code(parts[-1])]
            for name in names[:NAMES_PER_SEARCH]:
                for symbol, sureness in definitions(name, code):
                    if evidence.note("search.defines", symbol.file_path, weight * sureness):
                        clue = Clue("you searched for it", symbol.local_name, symbol.line)
                        evidence.clues[symbol.file_path]["search"] = clue


def note_latest_search(evidence: Evidence, session: Session) -> None:
    """Notes a search that the agent has not followed up yet, and those of its hits that are candidates."""
    trail = session.trail
    search = trail.searches[-1] if trail.searches and trail.calls else None
    if search and (search["turn"], search["arrivals"]) == (session.now.turn, trail.arrivals):
        evidence.context |= {
            "phase.at_search": 1.0,
            "phase.search_hits": log1p(len(search["hits"])),
            "phase.found_nothing": float(not search["hits"]),
            "phase.calls_since": log1p(trail.calls),
            "phase.no_file_yet": float(not trail.in_turn),
        }
        for path in evidence.signals.keys() & search["hits"]:
            evidence.note("search.latest", path)


def note_spoken_of(evidence: Evidence, session: Session, code: CodeView) -> None:
    """Notes the files that a prompt, an answer, a report, a plan or a failure has named."""
    mentions = session.trail.mentions
    names = {base_name(path) for mention in mentions for path in mention["paths"]}
    namesakes = code.associations.paths_by_name(sorted(names)) if names else {}
    for mention in reversed(mentions):
        speaker, listed = mention["speaker"], dict[str, float]()
        age = session.now.turn - mention["turn"] - (speaker == "answer")
        for written in mention["paths"]:
            meant = meant_by(written, namesakes.get(base_name(written), []))
            listed |= dict.fromkeys(meant, 1 / len(meant)) if 0 < len(meant) <= MAX_NAMESAKES else {}
        for path, sureness in listed.items():
            evidence.note(f"spoken.{speaker}", path, sureness * TURN_FADE ** max(0, age))
            if sureness == 1:
                evidence.explain("spoken", path, Clue(SPOKEN_OF[speaker]))
        if age <= 0:
            sure = [path for path, sureness in listed.items() if sureness == 1]
            _note_list(evidence, "spoken", sure, session.files.opened, session.trail)


def _note_list(evidence: Evidence, family: str, paths: Sequence[str], opened: Container[str], trail: Trail) -> None:
    """Notes whether the agent is working through a list of files, and which of the rest comes first."""
    taken = sum(path in trail.in_turn for path in paths)
    latest = next(reversed(trail.in_turn), "")
    after = paths.index(latest) if latest in paths else -1
    left = [path for path in (*paths[after + 1 :], *paths[: after + 1]) if path not in opened]
    for position, path in enumerate(left):
        evidence.note(f"{family}.taken", path, taken / len(paths))
        evidence.note(f"{family}.few", path, 1 / len(left))
        evidence.note(f"{family}.{'next' if after >= 0 else 'first'}", path, 1 / (position + 1))


def note_scopes(evidence: Evidence, trail: Trail, paths: Collection[str]) -> None:
    """Notes the candidates inside a folder that a search was limited to, unless that is a top-level one."""
    for age, search in enumerate(reversed(trail.searches)):
        if "/" in (scope := search["scope"].strip("/")):
            for path in paths:
                if path.startswith(f"{scope}/"):
                    evidence.note("search.folder", path, FADE**age)


def note_commands(evidence: Evidence, trail: Trail, code: CodeView) -> None:
    """Notes the files that a command or its error named."""
    for age, command in enumerate(reversed(trail.commands)):
        named = named_files(command, code)
        for parts in dotted_names(command):
            if len(parts) > 1:
                named |= dict.fromkeys(named_module(parts, code), 1.0)
        for path, sureness in named.items():
            evidence.note("command.names", path, FADE**age * sureness)
            evidence.explain("command", path, Clue("named by a command that you ran, or by its error"))
