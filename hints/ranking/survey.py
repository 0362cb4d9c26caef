"""Works out what a task's text says about the files, once per prompt, for the session to keep.

The result holds signals and no scores, so a journal stays good when the weights change.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from math import log, sqrt

from hints.ranking.evidence import Clue, Evidence, best_first
from hints.ranking.file_signals import PARTNERS, shares_of_change
from hints.ranking.mentions import definitions, dotted_names, looks_like_code, named_files, named_lines, named_module
from hints.ranking.names import extension, folder_of, folder_stems, layout_terms, stem, subject_stems
from hints.ranking.prohibitions import without_forbidden_files
from store.code.model.view import CodeView
from store.code.model.words import FILLER, terms
from store.sessions.events import Lead, Surveyed
from store.sessions.session import Session

MAX_TERMS = 60
"""The files of this many terms are counted. The weightiest of those terms are then searched."""
POSTINGS = 3500
"""One survey may score this many pairs of term and file.

That is its main cost, and the same in a project of any size.
"""
COMMON = 700
"""A term in more files than this is not searched."""
SMALL_PROJECT = 3 * COMMON
"""In a project with more files than this, the name of the main folder is too common to be searched."""
KEPT_TERMS = 40
SYMBOL_TERMS = 9
SYMBOL_HITS = 100
SIMILAR_COMMITS = 25
MAX_NAMES = 40
TITLE_LENGTH = 200
TITLE_WEIGHT = 2.0
"""This is added to the stress of a word in the first line, which usually states the matter."""
PLAIN_WORD = 0.4
UNTITLED = 0.6
POOL = 200
SPREADING = 5
LEADS_BY_TEXT = {"code": 20, "test": 15, "other": 4}
LEADS_BY_OTHER = 9
WORDS_SHOWN = 3
DATA_KINDS = ("variable", "field")
"""Many symbols of these kinds have plain English words for names."""
REASON_ORDER = ("path", "name", "symbol", "text", "commits", "spread")


def survey(session: Session, code: CodeView) -> list[Surveyed]:
    """Returns the event to journal if the task has not been surveyed. While there is no index, that is put off."""
    if session.trail.surveyed or not (files := code.associations.file_count()):
        return []
    task, forbidden = without_forbidden_files(session.trail.task, code)
    title = task.strip().partition("\n")[0][:TITLE_LENGTH]
    evidence = Evidence()
    searched = _searched_terms(task, title, files, code)
    idle = layout_terms(code.associations.source_paths(SMALL_PROJECT))
    _note_paths(evidence, task, code)
    _note_names(evidence, task, title, code)
    _note_symbols(evidence, list(searched)[:SYMBOL_TERMS], idle, code)
    _note_commits(evidence, [*terms(title), *list(searched)[:SYMBOL_TERMS]], searched, code)
    _note_text(evidence, searched, set(terms(title)), idle, code)
    _note_file_names(evidence, task, title)
    kept = tuple((term, round(worth, 2)) for term, (_, worth) in list(searched.items())[:KEPT_TERMS])
    return [Surveyed(kept, tuple(_lead(evidence, path) for path in sorted(evidence.signals.keys() - forbidden)))]


def _searched_terms(task: str, title: str, files: int, code: CodeView) -> dict[str, tuple[float, float]]:
    """Returns the terms worth their cost, the best first.

    Each comes with how much the task stresses it, and that times its rarity.
    """
    titled = set(terms(title))
    said = Counter(term for term in terms(task) if term not in FILLER)
    stress = {term: 1 + log(count) + TITLE_WEIGHT * (term in titled) for term, count in said.items()}
    likely = sorted(stress, key=lambda term: -stress[term] - len(term) / 10)[:MAX_TERMS]
    counts = {term: code.associations.count_with(term, COMMON) for term in likely}
    worth = {term: stress[term] * log((files + 1) / count) for term, count in counts.items() if 0 < count < COMMON}
    chosen, budget = {}, POSTINGS
    for term in best_first(worth):
        if counts[term] <= budget:
            budget -= counts[term]
            chosen[term] = stress[term], worth[term]
    return chosen


def _note_paths(evidence: Evidence, task: str, code: CodeView) -> None:
    """Notes the files that the task spells out. A traceback has its likeliest frame at one end."""
    files = named_files(task, code)
    lines = named_lines(task, files) if files else {}
    for position, (path, sureness) in enumerate(files.items()):
        evidence.note("path.named", path, sureness)
        evidence.note("path.last", path, sureness / (len(files) - position))
        line = lines.get(path)
        if line and (around := [symbol for symbol in code.symbols_in(path, line, line) if symbol.key]):
            evidence.explain("path", path, Clue("the request points to this line", around[-1].local_name, line))
        evidence.explain("path", path, Clue("the request names this file"))
    chains = dict.fromkeys(tuple(parts) for parts in dotted_names(task) if len(parts) > 1)
    for parts in list(chains)[:MAX_NAMES]:
        for path in named_module(parts, code):
            evidence.note("path.module", path)
            evidence.explain("path", path, Clue("the request names its module"))


def _note_names(evidence: Evidence, task: str, title: str, code: CodeView) -> None:
    """Notes the definitions of the names in the task. A plain word counts for little unless it is written as code."""
    titled = {part for parts in dotted_names(title) for part in parts}
    uses = Counter(pair for parts in dotted_names(task) for pair in pairwise(["", *parts]))
    coded = {name for _, name in uses if looks_like_code(name) or f"{name}(" in task or f"`{name}`" in task}
    stress = {
        (owner, name): (1.0 if owner or name in coded else PLAIN_WORD) * (1.0 if name in titled else UNTITLED)
        for owner, name in uses
        if owner or name in coded or ((name in titled or name[0].isupper()) and name.lower() not in FILLER)
    }
    for owner, name in sorted(stress, key=lambda use: (-stress[use], -uses[use]))[:MAX_NAMES]:
        for symbol, sureness in definitions(name, code, owner):
            exact = name in coded or f".{owner}.{name}" in f".{symbol.module}.{symbol.key}"
            if not exact and symbol.kind in DATA_KINDS:
                continue
            if exact:
                evidence.note("name.exact", symbol.file_path, sureness)
            if evidence.note("name.defined", symbol.file_path, sureness * stress[owner, name]):
                evidence.clues[symbol.file_path]["name"] = Clue("named in the request", symbol.local_name, symbol.line)


def _note_symbols(evidence: Evidence, wanted: list[str], idle: set[str], code: CodeView) -> None:
    """Notes the symbols whose names and documentation share words with the task."""
    hits = code.search_symbols(wanted, SYMBOL_HITS)
    for is_test in (False, True):
        best = {symbol.file_path: score for symbol, score in reversed(hits) if symbol.is_test == is_test}
        evidence.note_relative("symbol.match", best, LEADS_BY_OTHER)
    for symbol, _ in hits:
        if symbol.kind not in DATA_KINDS and symbol.key and "symbol" not in evidence.clues[symbol.file_path]:
            own = set(map(stem, terms(f"{symbol.key} {symbol.doc}")))
            if shared := [term for term in wanted if stem(term) in own]:
                reason = _sharing(shared, symbol.file_path, idle)
                evidence.explain("symbol", symbol.file_path, Clue(reason, symbol.local_name, symbol.line))


def _note_commits(
    evidence: Evidence, wanted: list[str], searched: dict[str, tuple[float, float]], code: CodeView
) -> None:
    scores: defaultdict[str, float] = defaultdict(float)
    for path, score, size in code.associations.changed_for([t for t in wanted if t in searched], SIMILAR_COMMITS):
        scores[path] += score**2 / size**0.5
    for path in evidence.note_relative("commits.similar", scores, 2 * LEADS_BY_OTHER):
        evidence.explain("commits", path, Clue("changed by commits with similar subjects"))


def _note_text(
    evidence: Evidence, searched: dict[str, tuple[float, float]], titled: set[str], idle: set[str], code: CodeView
) -> None:
    """Notes each whole file's BM25 score.

    Tests repeat a task's words more than the code at fault, so each kind is scaled apart.
    """
    postings = {term: code.associations.files_with(term, COMMON) for term in searched}
    scores: defaultdict[str, float] = defaultdict(float)
    for term, files in postings.items():
        stress = searched[term][0]
        for path, score in files.items():
            scores[path] += stress * score
    kinds = _by_kind({*best_first(scores)[:POOL], *evidence.signals}, scores, code)
    _note_spread(evidence, kinds, code)
    for kind, alike in _by_kind(set(evidence.signals), scores, code).items():
        kinds[kind] |= alike
    title_worth = sum(worth for term, (_, worth) in searched.items() if term in titled) or 1.0
    for kind, alike in kinds.items():
        top = max([*alike.values(), *(kinds["code"].values() if kind == "other" else ())], default=0.0)
        for position, path in enumerate(best_first(alike)):
            if alike[path] and (position < LEADS_BY_TEXT[kind] or path in evidence.signals):
                shared = [term for term in searched if path in postings[term]]
                evidence.note("text.score", path, alike[path] / top)
                evidence.note("text.place", path, 1 / (position + 1))
                evidence.note("text.title", path, sum(searched[t][1] for t in shared if t in titled) / title_worth)
                evidence.explain("text", path, Clue(_sharing(shared, path, idle)))


def _by_kind(paths: set[str], scores: Mapping[str, float], code: CodeView) -> dict[str, dict[str, float]]:
    kinds: dict[str, dict[str, float]] = {kind: {} for kind in LEADS_BY_TEXT}
    for path, profile in code.associations.profiles(paths).items():
        kinds["test" if profile.is_test else "code" if profile.language else "other"][path] = scores.get(path, 0.0)
    return kinds


def _note_spread(evidence: Evidence, kinds: Mapping[str, Mapping[str, float]], code: CodeView) -> None:
    """Notes what the best matches use, and what was changed along with them.

    A task describes a symptom, and its cause is often there.
    """
    for kind in ("code", "test"):
        partners: defaultdict[str, float] = defaultdict(float)
        used: defaultdict[str, float] = defaultdict(float)
        for position, path in enumerate(best_first(kinds[kind])[:SPREADING]):
            for partner, _, share in shares_of_change(path, code):
                partners[partner] += share / (position + 2)
            links = code.associations.used_files(path, PARTNERS)
            total = sum(links.values())
            for target, uses in links.items():
                used[target] += uses / total / (position + 2)
        for signal, scores in ((f"spread.changed_with_{kind}", partners), (f"spread.used_by_{kind}", used)):
            for position, path in enumerate(best_first(scores)):
                if position < SPREADING or path in evidence.signals:
                    evidence.note(signal, path, sqrt(scores[path]))
                    evidence.explain("spread", path, Clue("tied to the files that match the request best"))


def _note_file_names(evidence: Evidence, task: str, title: str) -> None:
    in_task, in_title = set(map(stem, terms(task))), set(map(stem, terms(title)))
    for path in list(evidence.signals):
        if subject := subject_stems(path):
            evidence.note("text.file_name", path, len(subject & in_task) / len(subject))
            evidence.note("text.file_name_title", path, len(subject & in_title) / len(subject))
        if folder := folder_stems(folder_of(path)):
            evidence.note("text.folder", path, len(folder & in_task) / len(folder))


def _sharing(words: list[str], path: str, idle: set[str]) -> str:
    telling = [repr(word) for word in words if word not in idle and word != extension(path)]
    return f"matches {', '.join(telling[:WORDS_SHOWN])}" if telling else "loosely matches the request"


def _lead(evidence: Evidence, path: str) -> Lead:
    clues = [evidence.clues[path][family] for family in REASON_ORDER if family in evidence.clues[path]]
    clue = next((clue for clue in clues if clue.symbol), clues[0] if clues else Clue(""))
    signals = tuple((signal, round(value, 2)) for signal, value in evidence.signals[path].items())
    return Lead(path, signals, clue.symbol, clue.line, clue.reason)
