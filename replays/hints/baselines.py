"""Provides rankers of one idea each, to set beside ours. They are given exactly what ours is given."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from hints.ranking.evidence import Evidence, best_first
from hints.ranking.focus import Interests, focus_files
from hints.ranking.graph_signals import note_walk
from hints.ranking.names import folder_of
from store.code.model.view import CodeView
from store.code.model.words import terms
from store.sessions.session import Session

POOL = 200
RECENT_FILES = 5


class Baselines:
    """Ranks files for one session, whose task is searched once."""

    def __init__(self, session: Session, code: CodeView) -> None:
        self._session, self._code = session, code
        self._matches: dict[str, list[str]] = {}

    def rankings(self, limit: int) -> dict[str, list[str]]:
        """Returns the unopened files that each baseline would name first.

        Before any file is open, only the task says anything.
        """
        rankers: dict[str, Callable[[], Iterable[str]]] = {
            "BM25 on the task": self._by_text,
            "BM25 without tests": lambda: self._production(self._by_text()),
        }
        if self._session.files.opened:
            rankers |= {
                "Neighbours by global PageRank": self._neighbours,
                "Files shown by earlier searches": self._search_hits,
                "Same folder": self._same_folder,
                "Co-change": self._co_change,
                "Personalised PageRank": self._walk,
            }
        opened = self._session.files.opened
        return {
            name: [path for path in dict.fromkeys(ranker()) if path not in opened][:limit]
            for name, ranker in rankers.items()
        }

    def _by_text(self) -> list[str]:
        task = self._session.trail.task
        if task not in self._matches:
            self._matches[task] = self._parsed(path for path, _ in self._code.search_files(terms(task), 2 * POOL))
        return self._matches[task]

    def _neighbours(self) -> list[str]:
        linked = {path for recent in self._recent() for links in self._code.file_links(recent) for path in links}
        return best_first({path: profile.rank for path, profile in self._code.associations.profiles(linked).items()})

    def _search_hits(self) -> list[str]:
        return self._parsed(path for search in reversed(self._session.trail.searches) for path in search["hits"])

    def _same_folder(self) -> list[str]:
        folders = dict.fromkeys(map(folder_of, self._recent()))
        return self._parsed(path for folder in folders for path in self._code.associations.in_folder(folder, POOL))

    def _co_change(self) -> list[str]:
        shared: defaultdict[str, float] = defaultdict(float)
        for age, recent in enumerate(self._recent()):
            for path, _, strength in self._code.associations.changed_with(recent, POOL):
                shared[path] += strength / (age + 1)
        return self._parsed(best_first(shared))

    def _walk(self) -> list[str]:
        evidence = Evidence()
        note_walk(evidence, focus_files(self._session, Interests(self._session), self._code), self._code)
        return best_first(_signal(evidence.signals, "graph.walk"))

    def _recent(self) -> list[str]:
        return [path for path in reversed(self._session.files.opened) if self._code.file(path)][:RECENT_FILES]

    def _parsed(self, paths: Iterable[str]) -> list[str]:
        ordered = list(paths)
        profiles = self._code.associations.profiles(ordered)
        return [path for path in ordered if path in profiles and profiles[path].language]

    def _production(self, paths: list[str]) -> list[str]:
        profiles = self._code.associations.profiles(paths)
        return [path for path in paths if not profiles[path].is_test]


def _signal(candidates: Mapping[str, Mapping[str, float]], name: str) -> dict[str, float]:
    return {path: signals.get(name, 0.0) for path, signals in candidates.items()}
