"""Gathers evidence from spelling alone.

That finds what no edge does: untyped calls, overrides, templates, settings and docs.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt

from hints.ranking.evidence import Clue, Evidence, best_first
from hints.ranking.focus import BYSTANDER, FocusFile, Interests
from hints.ranking.mentions import definitions, dotted_names
from hints.ranking.names import base_name
from hints.ranking.trail_signals import FADE, NAMES_PER_SEARCH
from store.code.model.view import CodeView
from store.code.model.words import identifier_terms
from store.sessions.parts.trail import Trail

GUESSES_PER_RANGE = 120
TRIED_NAMES = 8
SEARCHED_NAMES = 4
RARE = 60
"""A name in more files than this is not followed by text."""
KEPT = 20


def note_guesses(evidence: Evidence, in_focus: Sequence[FocusFile], interests: Interests, code: CodeView) -> None:
    """Notes what a search for a definition would find, for an unresolved call or for a symbol's own name."""
    for source in (source for source in in_focus if source.symbols):
        interest, name = {symbol.id: value for symbol, value in source.symbols}, base_name(source.path)
        for start, end in source.ranges:
            for tie, bearers in code.associations.guessed_symbols(source.path, start, end, GUESSES_PER_RANGE):
                value = source.weight * interest.get(tie.near_id, BYSTANDER) / bearers
                if evidence.has_reached("guess.used", tie.path, sqrt(value)):
                    continue
                if evidence.note("guess.used", tie.path, sqrt(value * (1 + interests.in_name(tie.name)) / 2)):
                    reason = f"its name is used in what you {source.verb} in {name}"
                    evidence.clues[tie.path]["guess"] = Clue(reason, tie.name, tie.line)
        for own, value in source.chief_symbols:
            for symbol, sureness in definitions(own.name, code):
                evidence.note("guess.namesake", symbol.file_path, sqrt(source.weight * value * sureness))
                clue = Clue(f"same name as {own.local_name} in {name}", symbol.local_name, symbol.line)
                evidence.explain("guess", symbol.file_path, clue)


def note_mentions(evidence: Evidence, in_focus: Sequence[FocusFile], code: CodeView) -> None:
    """Notes the files that spell the names in focus."""
    rated = [(source.weight * value, symbol.name) for source in in_focus for symbol, value in source.chief_symbols]
    _note_spelled(evidence, "mentions.focus", {name: value for value, name in sorted(rated)}, code)


def note_searched(evidence: Evidence, trail: Trail, code: CodeView) -> None:
    """Notes the files that spell what was searched for. A name sought in one place is often sought in others next."""
    names = {
        parts[-1]: FADE ** (len(trail.searches) - position)
        for position, search in enumerate(trail.searches, 1)
        for parts in dotted_names(search["query"])[:NAMES_PER_SEARCH]
        if f"*.{parts[-1]}" not in search["query"]  # A glob's extension is no name.
    }
    _note_spelled(evidence, "mentions.searched", names, code)


def _note_spelled(evidence: Evidence, signal: str, names: Mapping[str, float], code: CodeView) -> None:
    totals: defaultdict[str, float] = defaultdict(float)
    searched = 0
    for name in best_first(names)[:TRIED_NAMES]:
        for term in identifier_terms(name)[-1:]:
            if searched < SEARCHED_NAMES and 1 < (count := code.associations.count_with(term, RARE)) < RARE:
                searched += 1
                scores, clue = code.associations.files_with(term, RARE), Clue(f"mentions {name}")
                top = max(scores.values(), default=0.0) or 1.0
                for path, score in scores.items():
                    totals[path] += names[name] * score / top / sqrt(count)
                    evidence.explain("mentions", path, clue)
    for path in best_first(totals)[:KEPT]:
        evidence.note(signal, path, sqrt(totals[path]))
