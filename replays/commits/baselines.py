"""Two plain ways of naming the file that a change lacks, to stand beside the check."""

from collections import Counter
from typing import NamedTuple

from hints.companions.paths import is_lock_file
from hints.ranking.evidence import best_first
from sidecar.check.change import ChangeSet
from store.code.index.history import WINDOW
from store.code.model.words import terms
from store.code.query.companions import CompanionQueries
from store.code.query.reader import IndexReader

ROSE_SUPPORT = 3
ROSE_CONFIDENCE = 0.9
BLEND_CONFIDENCE = 0.5
MAX_TERMS = 40
LISTED = 10


class Answer(NamedTuple):
    ranked: list[str]
    named: list[str]
    """The files that it would name unasked."""


def baselines(code: IndexReader, change: ChangeSet) -> dict[str, Answer]:
    """ROSE ranks by the share of a changed file's commits that another was in, where that is at least three.

    The blend adds that share, over any number of commits, to the BM25 score for the words of the changed lines, each
    divided by the best. It names a file that leads in both.
    """
    ask, changed = CompanionQueries(code.rows), set(change.paths)
    commits = ask.commits(changed, WINDOW, 0)
    supported: dict[str, float] = {}
    history: dict[str, float] = {}
    for path in changed:
        counts = Counter(other for commit in commits if path in commit.paths for other in commit.paths)
        for other, count in counts.items():
            history[other] = max(history.get(other, 0.0), count / (counts[path] + 1))
            if count >= ROSE_SUPPORT:
                supported[other] = max(supported.get(other, 0.0), count / counts[path])
    lines = [line for file in change.files for run in file.line_changes for line in (*run.removed, *run.added)]
    wanted = sorted(set(terms("\n".join(lines))), key=lambda term: (-len(term), term))[:MAX_TERMS]
    words = dict(code.search_files(wanted))
    allowed = {path for path in ask.profiles({*history, *words} - changed) if not is_lock_file(path)}
    supported, history, words = ({p: each[p] for p in each.keys() & allowed} for each in (supported, history, words))
    blend = dict.fromkeys(allowed, 0.0)
    for scores in (history, words):
        best = max(scores.values(), default=0.0) or 1.0
        for path, score in scores.items():
            blend[path] += score / best
    rose = best_first(supported)[:LISTED]
    leaders = [path for path in best_first(history)[:1] if best_first(words)[:1] == [path]]
    return {
        "ROSE": Answer(rose, [path for path in rose if supported[path] >= ROSE_CONFIDENCE]),
        "blend": Answer(best_first(blend)[:LISTED], [path for path in leaders if history[path] >= BLEND_CONFIDENCE]),
    }
