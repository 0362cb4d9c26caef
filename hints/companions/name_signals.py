"""Derives signals from paths: how a file's name and place relate to the change's, and which role the change lacks."""

from collections import Counter
from math import log1p

from hints.companions.clues import Clues
from hints.companions.delta import Delta
from hints.companions.history_signals import Habits
from hints.companions.paths import ROLES, role_of
from hints.ranking.names import base_name, extension, folder_of, folder_stems, stem, subject_stems
from store.code.model.companions import FileActivity
from store.code.model.words import identifier_terms

COMMENTS = ("#", "//", "/*", "*")


class Shape:
    """The change as its paths and its size show it."""

    def __init__(self, clues: Clues) -> None:
        self._paths = [delta.path for delta in clues.deltas]
        self._habits = Habits(clues)
        self._roles = Counter(map(role_of, clues.changed))
        self._folders = Counter(map(folder_of, self._paths))
        self._names = set(map(base_name, self._paths))
        self._extensions = Counter(map(extension, self._paths))
        self._subjects = [
            (subject_stems(path), folder_stems(folder_of(path)), role_of(path), path.split("/")[:-1])
            for path in self._paths
        ]
        words = [*clues.edited, *(word for d in clues.deltas for word in (*d.gone, *d.fresh, *d.altered)[:40])]
        self._stems = {stem(term) for word in words for term in identifier_terms(word.replace("-", "_"))}
        self.signals = self._own_signals(clues)
        """Those that are the same for every file."""

    def signals_of(self, path: str, profile: FileActivity) -> dict[str, float]:
        role, folder = role_of(path), folder_of(path)
        subject, places, parts = subject_stems(path), folder_stems(folder), path.split("/")[:-1]
        alike = counterpart = crossed = place = nearness = 0.0
        for other_subject, other_places, other_role, other_parts in self._subjects:
            if not subject.isdisjoint(other_subject):
                overlap = len(subject & other_subject) / len(subject | other_subject)
                alike = max(alike, overlap)
                if role != other_role:
                    has_partner = any(s == other_subject and r == role for s, _, r, _ in self._subjects)
                    counterpart = max(counterpart, overlap * (0.3 if has_partner else 1.0))
            if not (subject.isdisjoint(other_places) and places.isdisjoint(other_subject)):
                crossed = 1.0
            if not places.isdisjoint(other_places):
                place = max(place, len(places & other_places) / len(places | other_places))
            nearness = max(nearness, 1 / (1 + _distance(parts, other_parts)))
        return {
            f"role.{role}": 1.0,
            "role.lacking": float(role not in self._roles),
            "role.present": self._roles[role],
            "role.habit": self._habits.roles[role],
            "role.lacking_habit": self._habits.roles[role] * (role not in self._roles),
            "role.project_habit": self._habits.project_roles[role],
            "history.in_folder": self._habits.folders[folder],
            "names.alike": alike,
            "names.counterpart": counterpart,
            "names.same": float(base_name(path) in self._names),
            "names.crossed": crossed,
            "names.place": place,
            "names.nearness": nearness,
            "names.folder": self._folders[folder] / len(self._paths),
            "names.extension": self._extensions[extension(path)] / len(self._paths),
            "names.in_words": len(subject & self._stems) / (len(subject) + 0.5),
            "file.lines": log1p(profile.lines),
            "file.commits": log1p(profile.commits),
            "file.heat": log1p(profile.heat),
        }

    def _own_signals(self, clues: Clues) -> dict[str, float]:
        deltas = clues.deltas
        added, removed = sum(len(delta.added) for delta in deltas), sum(len(delta.removed) for delta in deltas)
        unknown = Counter(word for delta in deltas for word in delta.fresh if clues.spelling.get(word) == [])
        return {
            **{f"change.{role}": self._roles[role] for role in ROLES},
            "change.files": len(clues.changed),
            "change.new": sum(delta.is_new for delta in deltas),
            "change.added": log1p(added),
            "change.growth": added / (added + removed + 1),
            "change.source_lines": log1p(
                sum(_code_lines(delta) for delta in deltas if role_of(delta.path) == "source")
            ),
            "change.test_lines": log1p(sum(_code_lines(delta) for delta in deltas if role_of(delta.path) == "test")),
            "change.lone_words": log1p(sum(count == 1 for count in unknown.values())),
            "change.shared_words": log1p(sum(count > 1 for count in unknown.values())),
            "change.same_roles": self._habits.same_roles,
            "change.larger": self._habits.larger,
            "change.commits": log1p(max((profile.commits for profile in clues.profiles.values()), default=0)),
            "change.unknown_words": sum(not paths for paths in clues.spelling.values()) / (len(clues.spelling) + 1),
        }


def _code_lines(delta: Delta) -> int:
    """Counts how many more lines the edit adds than it removes, without comments."""
    added, removed = (
        [line for line in lines if not line.startswith(COMMENTS)] for lines in (delta.added, delta.removed)
    )
    return max(0, len(added) - len(removed))


def _distance(parts: list[str], other: list[str]) -> int:
    """Steps from one folder to another."""
    shared = 0
    for own, theirs in zip(parts, other, strict=False):
        if own != theirs:
            break
        shared += 1
    return len(parts) + len(other) - 2 * shared
