"""Works out what a task's text says about the files, once per prompt, for the session to keep.

The result holds signals and no scores, so a journal stays good when the weights change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p, sqrt

from hints.ranking import background, request_names
from hints.ranking.english import is_chatter, is_common
from hints.ranking.evidence import REPORT, Clue, Evidence, Signals, best_first
from hints.ranking.exclusions import Exclusions, exclusions
from hints.ranking.file_signals import PARTNERS, shares_of_change
from hints.ranking.names import base_name, extension, folder_of, folder_stems, layout_terms, stem, subject_stems
from store.code.model.view import CodeView
from store.code.model.words import FILLER, has_unspaced, spaced, terms
from store.memory.model import Memory
from store.sessions.events import Lead, Surveyed
from store.sessions.parts.trail import WHOLE_TASK_WORDS, Trail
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
TITLE_LENGTH = 200
NO_TITLE = (
    r"^[^\w`'\"\[(.]|[:!\\]$|[a-z][.?!]+ +[A-Z]|[。？！]|(?:^|\s)@\S+[/.]\w"
    r"|(?i:^(?:run|review|plan|look|please)\b|\b(?:i|we|you|me|my|our)\b(?![/.]))"
)
"""Marks a first line that speaks to the agent: a command, an errand, several sentences, an attachment or a person."""
REPORT_WORDS = 12
TITLE_WEIGHT = 2.0
"""This is added to the stress of a word in the first line, which usually states the matter."""
POOL = 200
SPREADING = 5
LEADS_BY_TEXT = {"code": 20, "test": 15, "other": 8}
LEADS_BY_OTHER = 9
WORDS_SHOWN = 3
TELLING = 2
"""Shared words are a reason from this many on, where one that is not everyday English counts twice."""
REASON_ORDER = ("path", "name", "subject", "symbol", "text", "earlier", "named", "commits", "spread")
TOPICS = {
    "docs": {"doc", "docs", "document", "documentation", "readme", "changelog"},
    "tests": {"test", "tests", "spec", "specs", "coverage"},
    "review": {"review", "comment", "comments", "feedback"},
    "git": {"commit", "push", "merge", "rebase", "pr", "branch", "release"},
}
"""What the user types says which kind of file is wanted, or that none is."""

Searched = dict[str, tuple[float, float]]
"""Holds terms, the best first, each with how much the text stresses it, and that times its rarity."""


def survey(session: Session, code: CodeView, memory: Memory | None = None) -> list[Surveyed]:
    """Returns the event to journal if the task has not been surveyed. While there is no index, that is put off."""
    if session.trail.surveyed or not (files := code.associations.file_count()):
        return []
    request = exclusions(session, code)
    request = request._replace(task=spaced(request.task))
    task, title, subject = request.task, _title(request.task), spaced(background.subject_of(session))
    evidence = Evidence()
    searched = _searched_terms(task, title, files, code)
    idle = layout_terms(code.associations.source_paths(SMALL_PROJECT))
    request_names.note_paths(evidence, task, code)
    request_names.note_names(evidence, request, title, session.trail, files, code)
    _note_beside_named(evidence, code)
    request_names.note_folders(evidence, task, code)
    _note_symbols(evidence, list(searched)[:SYMBOL_TERMS], idle, request, code)
    _note_commits(evidence, [*terms(title), *list(searched)[:SYMBOL_TERMS]], searched, code)
    background.note_subject_names(evidence, subject, request, code)
    _note_text(evidence, searched, set(terms(title)), idle, code)
    background.note_earlier_tasks(evidence, session, task, memory.learned("task") if memory else [])
    background.note_latest_commits(evidence, code)
    _note_file_names(evidence, task, title)
    wanted = {path for path, signals in evidence.signals.items() if {"name.defined", "path.named"} & signals.keys()}
    ruled_out = request.files | ({symbol.file_path for symbol in request.symbols} - wanted)
    return [
        Surveyed(
            tuple((term, round(worth, 2)) for term, (_, worth) in list(searched.items())[:KEPT_TERMS]),
            tuple(_lead(evidence, path) for path in sorted(evidence.signals.keys() - ruled_out)),
            _rounded(_traits(session.trail, evidence)),
            tuple(sorted(ruled_out)),
        )
    ]


def _title(task: str) -> str:
    """Returns the line that states the matter: the first, or the heading of the document that it hands over."""
    first, _, rest = task.strip().partition("\n")
    second = rest.lstrip().partition("\n")[0]
    return (second if first.rstrip().endswith(":") and second.startswith("# ") else first)[:TITLE_LENGTH]


def _is_report(task: str) -> bool:
    """Tells whether a task is laid out as an issue is: a title on a line of its own, and then a longer body."""
    title, _, body = task.strip().partition("\n")
    if len(title) > TITLE_LENGTH or len(body) <= len(title) / 2 or body.lstrip().startswith("# "):
        return False
    return not re.search(NO_TITLE, title.strip())


def _traits(trail: Trail, evidence: Evidence) -> Signals:
    """Describes the request itself: its size, how much of it was typed, what it asks about and what it names."""
    typed = set(terms(trail.typed))
    return {
        REPORT: float(trail.words >= REPORT_WORDS and _is_report(trail.task)),
        "request.words": log1p(trail.words),
        "request.short": float(trail.words < WHOLE_TASK_WORDS),
        "request.typed": min(1.0, len(trail.typed.split()) / (trail.words or 1)),
        "request.question": float("?" in trail.typed or "？" in trail.typed),
        "request.command": float(trail.typed.startswith(("/", "$"))),
        "request.telling": log1p(sum(not is_chatter(term) for term in typed)),
        "request.names": log1p(sum("name.exact" in signals for signals in evidence.signals.values())),
        **{f"request.{topic}": float(not typed.isdisjoint(words)) for topic, words in TOPICS.items()},
    }


def _searched_terms(text: str, title: str, files: int, code: CodeView) -> Searched:
    """Returns the terms that are worth their cost."""
    titled = set(terms(title))
    said = Counter(term for term in terms(text) if term not in FILLER)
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


def _note_beside_named(evidence: Evidence, code: CodeView) -> None:
    """Notes what usually changes with the files that the request names. A plan or a review may have left it out."""
    named = [path for path, signals in evidence.signals.items() if signals.get("path.named") == 1]
    totals: defaultdict[str, float] = defaultdict(float)
    for path in named[:SPREADING]:
        for partner, commits, share in shares_of_change(path, code):
            totals[partner] += share
            if commits > 1:
                evidence.explain("named", partner, Clue(f"changed with {base_name(path)} in {commits} commits"))
    for path in best_first(totals)[:LEADS_BY_OTHER]:
        evidence.note("named.partner", path, sqrt(totals[path]))


def _note_symbols(evidence: Evidence, wanted: list[str], idle: set[str], request: Exclusions, code: CodeView) -> None:
    """Notes the symbols whose names and documentation share words with the task."""
    hits = [hit for hit in code.search_symbols(wanted, SYMBOL_HITS) if not request.covers(hit[0])]
    for is_test in (False, True):
        best = {symbol.file_path: score for symbol, score in reversed(hits) if symbol.is_test == is_test}
        evidence.note_relative("symbol.match", best, LEADS_BY_OTHER)
    for symbol, _ in hits:
        path = symbol.file_path
        if symbol.kind not in request_names.DATA_KINDS and symbol.key and "symbol" not in evidence.clues[path]:
            own = set(map(stem, terms(f"{symbol.key} {symbol.doc}")))
            shared = _telling([term for term in wanted if stem(term) in own], path, idle)
            if _weight(shared) >= TELLING:
                evidence.explain("symbol", path, Clue(_sharing(shared), symbol.local_name, symbol.line))


def _note_commits(evidence: Evidence, wanted: list[str], searched: Searched, code: CodeView) -> None:
    scores: defaultdict[str, float] = defaultdict(float)
    for path, score, size in code.associations.changed_for([t for t in wanted if t in searched], SIMILAR_COMMITS):
        scores[path] += score**2 / size**0.5
    for path in evidence.note_relative("commits.similar", scores, 2 * LEADS_BY_OTHER):
        evidence.explain("commits", path, Clue("changed by commits with similar subjects"))


def _note_text(evidence: Evidence, searched: Searched, titled: set[str], idle: set[str], code: CodeView) -> None:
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
    whole_worth = sum(worth for _, worth in searched.values()) or 1.0
    for kind, alike in kinds.items():
        top = max([*alike.values(), *(kinds["code"].values() if kind == "other" else ())], default=0.0)
        for position, path in enumerate(best_first(alike)):
            if alike[path] and (position < LEADS_BY_TEXT[kind] or path in evidence.signals):
                shared = [term for term in searched if path in postings[term]]
                evidence.note("text.score", path, alike[path] / top)
                evidence.note("text.place", path, 1 / (position + 1))
                evidence.note("text.title", path, sum(searched[t][1] for t in shared if t in titled) / title_worth)
                evidence.note("text.cover", path, sum(searched[term][1] for term in shared) / whole_worth)
                if telling := _telling(shared, path, idle):
                    evidence.note("text.rarest", path, 1 / min(len(postings[term]) for term in telling))
                    evidence.note("text.telling", path, min(1.0, _weight(telling) / TELLING))
                    evidence.explain("text", path, Clue(_sharing(telling)))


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
    telling = {stem(term) for term in terms(title) if not is_chatter(term)}
    for path in list(evidence.signals):
        if subject := subject_stems(path):
            evidence.note("text.file_name", path, len(subject & in_task) / len(subject))
            evidence.note("text.file_name_title", path, len(subject & in_title) / len(subject))
            evidence.note("text.whole_name", path, float(subject <= telling))
        if folder := folder_stems(folder_of(path)):
            evidence.note("text.folder", path, len(folder & in_task) / len(folder))


def _telling(words: Sequence[str], path: str, idle: set[str]) -> list[str]:
    """Returns those of the words shared with a file that say something about it."""
    kind = extension(path)
    return [word for word in words if word not in idle and word != kind and not is_chatter(word)]


def _weight(telling: Sequence[str]) -> int:
    return sum(1 if is_common(word) else TELLING for word in telling[:TELLING])


def _sharing(telling: Sequence[str]) -> str:
    """Words the shared terms as a reason. Those of an unspaced script are pairs of characters, and often no words."""
    shown = {stem(word): repr(word) for word in reversed(telling) if not has_unspaced(word)}
    return (
        f"matches {', '.join(list(shown.values())[::-1][:WORDS_SHOWN])}" if shown else "shares words with the request"
    )


def _lead(evidence: Evidence, path: str) -> Lead:
    clues = [evidence.clues[path][family] for family in REASON_ORDER if family in evidence.clues[path]]
    clue = next((clue for clue in clues if clue.symbol), clues[0] if clues else Clue(""))
    return Lead(path, _rounded(evidence.signals[path]), clue.symbol, clue.line, clue.reason)


def _rounded(signals: Signals) -> tuple[tuple[str, float], ...]:
    return tuple((signal, round(value, 2)) for signal, value in signals.items() if value)
