"""Evidence that needs no parser: shared commits, names and folders, a file's size and churn, and the phase of work."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p, sqrt

from hints.ranking.evidence import Clue, Evidence, Signals, best_first
from hints.ranking.focus import Place
from hints.ranking.model import IS_TEST
from hints.ranking.names import base_name, folder_of, folder_stems, subject_stems, subject_terms
from store.code.associations import Profile
from store.code.view import CodeView

PARTNERS = 25
SIBLINGS = 12
NAMESAKES = 150
KEPT_NAMESAKES = 8
PAIRED_FILES = 2
DOUBT = 1.0
"""Added to a file's commits before shares of them are taken, so that one shared commit is not a certainty."""
TYPICAL_LINES = 300


def note_co_change(evidence: Evidence, places: Sequence[Place], code: CodeView) -> None:
    totals: defaultdict[str, float] = defaultdict(float)
    for place in places:
        partners = shares_of_change(place.path, code)
        for path, commits, share in partners:
            totals[path] += place.weight * share
            evidence.note("cochange.leading", path, place.weight * sqrt(share / partners[0][2]))
            if place is places[0]:
                evidence.note("cochange.latest", path, sqrt(share))
            if place.edited:
                evidence.note("cochange.edited", path, sqrt(share))
            if commits > 1:
                reason = f"changed with {base_name(place.path)} in {commits} commits"
                evidence.explain("cochange", path, Clue(reason))
    for path, total in totals.items():
        evidence.note("cochange.all", path, sqrt(total))


def shares_of_change(path: str, code: CodeView) -> list[tuple[str, int, float]]:
    """The files most often changed with this one: the commits in common, and each one's share of them all."""
    partners = code.associations.changed_with(path, PARTNERS)
    whole = sum(strength for _, _, strength in partners) + DOUBT
    return [(partner, commits, strength / whole) for partner, commits, strength in partners]


def add_neighbours(evidence: Evidence, places: Sequence[Place], code: CodeView) -> None:
    """Makes candidates of the files beside those in focus and of those named like them."""
    for place in places[:PAIRED_FILES]:
        siblings = code.associations.in_folder(folder_of(place.path), SIBLINGS)
        words = subject_terms(place.path)
        alike = code.associations.paths_with(max(words, key=len), NAMESAKES) if words else []
        likeness = {path: _name_likeness(path, place) * (1 + _folder_likeness(path, place)) for path in alike}
        for path in (*siblings, *best_first(likeness)[:KEPT_NAMESAKES]):
            evidence.signals.setdefault(path, {})


def note_layout(evidence: Evidence, places: Sequence[Place], profiles: Mapping[str, Profile]) -> None:
    """How each candidate's path stands to those in focus."""
    for place in places:
        folder, name = folder_of(place.path), base_name(place.path)
        for path, profile in profiles.items():
            if folder_of(path) == folder:
                evidence.note("folder.of_test" if place.is_test else "folder.same", path, place.weight)
                evidence.explain("folder", path, Clue(f"in the folder of {name}"))
                near = 1.0
            elif near := _folder_likeness(path, place):
                evidence.note("folder.alike", path, place.weight * near)
            if not (likeness := _name_likeness(path, place)):
                continue
            if profile.is_test == place.is_test:
                evidence.note("pair.namesake", path, place.weight * likeness * (1 + near) / 2)
                evidence.explain("pair", path, Clue(f"named like {name}"))
            else:
                evidence.note("pair.name", path, place.weight * likeness)
                if evidence.note("pair.name_and_folder", path, place.weight * likeness * (0.2 + near)):
                    kind = "tests" if profile.is_test else "code"
                    evidence.clues[path]["pair"] = Clue(f"{kind} named after {name}")


def profile_signals(profile: Profile) -> Signals:
    signals = {
        "file.size": log(profile.lines / TYPICAL_LINES) / 2,
        "file.rank": log1p(profile.rank) / 3,
        "churn.commits": log1p(profile.commits) / 3,
        "churn.heat": log1p(profile.heat),
    }
    if profile.is_test:
        signals[IS_TEST] = 1.0
    if not profile.language:
        signals["file.unparsed"] = 1.0
    return signals


def phase_signals(places: Sequence[Place], opened: int) -> Signals:
    """The same for every candidate: they shift tests against other files, and the odds that more is opened."""
    return {
        "phase.edited": float(any(place.edited for place in places)),
        "phase.just_edited": float(bool(places) and places[0].edited),
        "phase.in_test": float(bool(places) and places[0].is_test),
        "phase.seen_test": float(any(place.is_test for place in places)),
        "phase.opened": log1p(min(opened, 15)) / 2,
    }


def _name_likeness(path: str, place: Place) -> float:
    own, other = subject_stems(path), subject_stems(place.path)
    return 0.0 if own.isdisjoint(other) else len(own & other) / len(own | other)


def _folder_likeness(path: str, place: Place) -> float:
    """A test's folder is often named after its subject's folder, or after the subject."""
    own, other = folder_stems(folder_of(path)), folder_stems(folder_of(place.path))
    if own == other:
        return 1.0
    other |= own & subject_stems(place.path)
    return 0.0 if own.isdisjoint(other) else len(own & other) / len(own | other)
