"""Gathers evidence that needs no parser: shared commits, names and folders, a file's size and churn, and the phase of
work.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p, sqrt

from hints.ranking.evidence import Clue, Evidence, best_first
from hints.ranking.focus import WHOLE_FILE, FocusFile
from hints.ranking.names import base_name, extension, folder_of, folder_stems, subject_stems, subject_terms
from store.code.model.graph import FileProfile
from store.code.model.view import CodeView
from store.sessions.session import Session

PARTNERS = 25
SIBLINGS = 12
NAMESAKES = 80
KEPT_NAMESAKES = 8
PAIRED_FILES = 2
DOUBT = 1.0
"""This is added to a file's commits before shares of them are taken, so that one shared commit is not a certainty."""
TYPICAL_LINES = 300
FAR_PAIR = 0.2
"""A matching name counts for this much when the folders have nothing in common."""
MANY_OPENED = 15
PROSE = frozenset(["md", "mdx", "rst", "txt", "adoc"])
SETTINGS = frozenset(["", "json", "jsonc", "yml", "yaml", "toml", "ini", "cfg", "mod", "xml", "example"])


def note_co_change(evidence: Evidence, in_focus: Sequence[FocusFile], code: CodeView) -> None:
    totals: defaultdict[str, float] = defaultdict(float)
    for source in in_focus:
        partners = shares_of_change(source.path, code)
        for path, commits, share in partners:
            totals[path] += source.weight * share
            evidence.note("cochange.leading", path, source.weight * sqrt(share / partners[0][2]))
            if commits > 1:
                reason = f"changed with {base_name(source.path)} in {commits} commits"
                evidence.explain("cochange", path, Clue(reason))
    for path, total in totals.items():
        evidence.note("cochange.all", path, sqrt(total))


def shares_of_change(path: str, code: CodeView) -> list[tuple[str, int, float]]:
    """Returns the files most often changed with this one, each with the commits in common and its share of them all."""
    partners = code.associations.changed_with(path, PARTNERS)
    whole = sum(strength for _, _, strength in partners) + DOUBT
    return [(partner, commits, strength / whole) for partner, commits, strength in partners]


def add_neighbours(evidence: Evidence, in_focus: Sequence[FocusFile], code: CodeView) -> None:
    """Makes candidates of the files beside those in focus and of those named like them."""
    for source in in_focus[:PAIRED_FILES]:
        siblings = code.associations.in_folder(folder_of(source.path), SIBLINGS)
        words = subject_terms(source.path)
        alike = code.associations.paths_with(max(words, key=len), NAMESAKES) if words else []
        likeness = {
            path: _name_likeness(path, source) * (1 + _folder_likeness(folder_of(path), source)) for path in alike
        }
        for path in (*siblings, *best_first(likeness)[:KEPT_NAMESAKES]):
            evidence.signals.setdefault(path, {})


def note_layout(evidence: Evidence, in_focus: Sequence[FocusFile], profiles: Mapping[str, FileProfile]) -> None:
    """Notes how each candidate's folder and name stand to those in focus."""
    folders: defaultdict[str, list[str]] = defaultdict(list)
    for path in profiles:
        folders[folder_of(path)].append(path)
    for source in in_focus:
        words = folder_stems(folder_of(source.path)) | subject_stems(source.path)
        # Most folders hold none of these words, which is quicker to see than to split their names.
        nearness = {
            folder: _folder_likeness(folder, source) if _may_resemble(folder, source, words) else 0.0
            for folder in folders
        }
        for folder, near in nearness.items():
            if near:
                _note_folder(evidence, source, folders[folder], near, is_latest=source is in_focus[0])
        subject = subject_stems(source.path)
        for path, profile in profiles.items():
            # Splitting a name into words costs ten times what looking for the subject's in it does.
            if not any(map(path.lower().__contains__, subject)):
                continue
            likeness = _name_likeness(path, source)
            if profile.is_test != source.is_test:
                _note_pair(evidence, source, path, likeness * (FAR_PAIR + nearness[folder_of(path)]))
            elif evidence.note("pair.kin", path, source.weight * likeness) and likeness == 1:
                evidence.explain("pair", path, Clue(f"named like {base_name(source.path)}"))


def note_profiles(evidence: Evidence, in_focus: Sequence[FocusFile], profiles: Mapping[str, FileProfile]) -> None:
    hottest = max((profile.heat for profile in profiles.values()), default=0.0) or 1.0
    latest = extension(in_focus[0].path) if in_focus else None
    for path, profile in profiles.items():
        signals, kind = evidence.signals[path], extension(path)
        signals["file.size"] = log(profile.lines / TYPICAL_LINES) / 2
        signals["churn.commits"] = log1p(profile.commits) / 3
        signals["churn.heat"] = sqrt(profile.heat / hottest)
        if profile.is_test:
            signals["file.test"] = 1.0
        if not profile.language and signals.get("path.named", 0.0) < 1:
            signals["file.prose" if kind in PROSE else "file.settings" if kind in SETTINGS else "file.unparsed"] = 1.0
        if kind in PROSE:
            signals["file.prose_asked"] = evidence.context.get("request.docs", 0.0)
        elif profile.is_test:
            signals["file.test_asked"] = evidence.context.get("request.tests", 0.0)
        if kind == latest:
            signals["file.same_kind"] = 1.0
        if "/" not in path:
            signals["file.at_root"] = 1.0


def note_phase(
    evidence: Evidence, in_focus: Sequence[FocusFile], session: Session, profiles: Mapping[str, FileProfile]
) -> None:
    """Notes how far the work has come. That moves the odds of opening anything more, and of turning to the tests."""
    trail, latest = session.trail, in_focus[0]
    leads = [trail.leads[source.path] for source in in_focus if source.path in trail.leads and not source.is_test]
    phase = {
        "edited": float(latest.edited),
        "in_test": float(latest.is_test),
        "seen_test": float(any(source.is_test for source in in_focus)),
        "found": max((lead["signals"].get("text.place", 0.0) for lead in leads), default=0.0),
        "opened": log1p(min(len(trail.touched), MANY_OPENED)) / 2,
    }
    evidence.context |= {f"phase.{name}": value for name, value in phase.items()} | {
        "phase.in_prose": float(extension(latest.path) in PROSE),
        "phase.in_part": float(latest.ranges[-1][1] != WHOLE_FILE),
        "phase.opened_in_turn": log1p(len(trail.in_turn)),
        "phase.edited_in_turn": log1p(sum(trail.in_turn.values())),
        "phase.first_in_turn": float(len(trail.in_turn) == 1),
        "phase.calls_before": log1p(trail.calls_before),
        "phase.searched": log1p(sum(search["turn"] == session.now.turn for search in trail.searches)),
        "phase.delegated": float(any(each["speaker"] == "report" for each in trail.mentions)),
        "phase.revisited": float(session.files.opened.get(latest.path, {"reads": 0})["reads"] > 1),
        "phase.session_files": log1p(len(session.files.opened)),
    }
    for_tests = {f"phase.test_when_{name}": value for name, value in phase.items() if value}
    folders = Counter(map(folder_of, trail.in_turn))
    for path, profile in profiles.items():
        if profile.is_test:
            evidence.signals[path] |= for_tests
        elif latest.edited and extension(path) in PROSE:
            evidence.signals[path]["phase.prose_when_edited"] = 1.0
        if visits := folders.get(folder_of(path)):
            evidence.signals[path]["folder.visits"] = log1p(visits) / 2


def _note_folder(evidence: Evidence, source: FocusFile, paths: Sequence[str], near: float, *, is_latest: bool) -> None:
    if folder_of(paths[0]) == folder_of(source.path):
        clue = Clue(f"in the folder of {base_name(source.path)}")
        for path in paths:
            evidence.note("folder.of_test" if source.is_test else "folder.same", path, source.weight)
            evidence.note("folder.latest", path, float(is_latest))
            evidence.explain("folder", path, clue)
    else:
        for path in paths:
            evidence.note("folder.alike", path, source.weight * near)


def _note_pair(evidence: Evidence, source: FocusFile, path: str, likeness: float) -> None:
    if evidence.note("pair.name", path, (1.0 if source.is_main else source.weight / 2) * likeness):
        evidence.clues[path]["pair"] = Clue(
            f"{'code' if source.is_test else 'tests'} named like {base_name(source.path)}"
        )


def _name_likeness(path: str, source: FocusFile) -> float:
    own, other = subject_stems(path), subject_stems(source.path)
    return 0.0 if own.isdisjoint(other) else len(own & other) / len(own | other)


def _may_resemble(folder: str, source: FocusFile, words: frozenset[str]) -> bool:
    return not folder_stems(folder_of(source.path)) or any(map(folder.lower().__contains__, words))


def _folder_likeness(folder: str, source: FocusFile) -> float:
    """Rates how like a folder's name is to the path of a file in focus.

    A test's folder is often named after its subject's folder, or after the subject.
    """
    own, other = folder_stems(folder), folder_stems(folder_of(source.path))
    if own == other:
        return 1.0
    other |= own & subject_stems(source.path)
    return 0.0 if own.isdisjoint(other) else len(own & other) / len(own | other)
