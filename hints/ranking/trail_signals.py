"""Gathers evidence from what the agent searched for and ran."""

from collections.abc import Collection
from math import sqrt

from hints.quoting import code as code_span
from hints.ranking.evidence import Clue, Evidence
from hints.ranking.mentions import definitions, dotted_names, looks_like_code, named_files, named_module
from store.code.model.view import CodeView
from store.sessions.parts.trail import Trail

FADE = 0.75
"""A search counts for this much, against the one after it."""
PASSED_OVER = 0.6
"""A search fades by this for each file that the agent has opened since, in preference to the rest of its hits."""
NAMED_SEARCHES = 3
NAMES_PER_SEARCH = 3
QUERY_SHOWN = 40


def note_searches(evidence: Evidence, trail: Trail, code: CodeView) -> None:
    for age, search in enumerate(reversed(trail.searches)):
        weight = FADE**age * PASSED_OVER ** max(0, trail.arrivals - search["arrivals"] - 1)
        query = search["query"]
        found = Clue(f"found by your search for {code_span(query, QUERY_SHOWN)}" if query else "shown to you earlier")
        for path in search["hits"]:
            evidence.note("search.hit", path, weight / sqrt(len(search["hits"])))
            evidence.note("search.hits", path, min(1.0, evidence.signals[path].get("search.hits", 0.0) + 1 / 3))
            evidence.explain("search", path, found)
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
