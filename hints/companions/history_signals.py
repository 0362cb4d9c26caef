"""Derives signals from past commits: what came with these files, their folders, and changes of this shape."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log1p

from hints.companions.clues import COMMITS_PER_FILE, LATEST_COMMITS, Clues, Signals
from hints.companions.paths import ROLES, Role, role_of
from hints.ranking.names import folder_of
from store.code.model.companions import PastCommit

OWN_HALF_LIFE = 8
"""Commits of one file after which a commit counts half."""
PROJECT_HALF_LIFE = 400
RECENT_HALF_LIFE = 12
PARTNERS = 50
HABIT_COMMITS = 100


def commits_by_file(paths: Iterable[str], commits: Iterable[PastCommit]) -> dict[str, list[PastCommit]]:
    """Lists the last commits of each changed file, newest first."""
    found: dict[str, list[PastCommit]] = {path: [] for path in paths}
    for commit in commits:
        for path in found.keys() & commit.paths:
            found[path].append(commit)
    return {path: own[:COMMITS_PER_FILE] for path, own in found.items()}


def note_history(clues: Clues, signals: Signals) -> None:
    for path, commits in clues.commits_by_file.items():
        _note_pairs(path, commits, clues, signals)
    _note_alike(clues, signals)
    _note_folders(clues, signals)
    latest = [commit for commit in clues.commits if commit.age < LATEST_COMMITS]
    for commit in latest[:60]:
        for path in commit.paths:
            signals.add("recent.heat", path, 0.5 ** (commit.age / RECENT_HALF_LIFE))
            signals.keep_greatest("recent.last", path, 1 / (1 + commit.age))
    _note_shares(
        "history.subject", ((commit, 1 / log1p(len(commit.paths))) for commit in clues.similar_commits), signals
    )


def _note_pairs(changed: str, commits: list[PastCommit], clues: Clues, signals: Signals) -> None:
    """Notes how surely each other file came with one changed file."""
    counts: Counter[str] = Counter()
    lately: defaultdict[str, float] = defaultdict(float)
    focused: defaultdict[str, float] = defaultdict(float)
    total = 1.0
    for position, commit in enumerate(commits):
        weight = 0.5 ** (position / OWN_HALF_LIFE) / (1 + len(commit.paths) / 10)
        total += weight
        counts.update(commit.paths)
        share = 1 / max(1, len(commit.paths) - 1)
        for path in commit.paths:
            lately[path] += weight
            focused[path] += share
    files, met = len(clues.deltas), dict.fromkeys(ROLES, 0.0)
    for path in (clues.changed & counts.keys()) - {changed}:
        met[role_of(path)] = max(met[role_of(path)], lately[path])
    partners = sorted(counts.keys() - clues.changed, key=lambda path: (-lately[path], path))[:PARTNERS]
    for path in partners:
        signals.keep_greatest("history.unmet", path, (lately[path] - met[role_of(path)]) / total)
    for path in partners:
        count = counts[path]
        own = signals[path]
        confidence, recent = count / (len(commits) + 2), lately[path] / total
        if recent > own.get("history.lately", 0.0):
            own["history.lately"] = recent
        if confidence > own.get("history.confidence", 0.0):
            own["history.confidence"], own["history.support"] = confidence, log1p(count)
        own["history.mean"] = own.get("history.mean", 0.0) + recent / files
        own["history.focused"] = own.get("history.focused", 0.0) + focused[path] / (len(commits) + 2)
        own["history.breadth"] = own.get("history.breadth", 0.0) + 1 / files


def _alike(clues: Clues) -> list[tuple[PastCommit, float]]:
    """Lists the commits that share a file with the change, weighted by their likeness to it and by their age."""
    rarity = {path: 1 / log1p(2 + len(commits)) for path, commits in clues.commits_by_file.items()}
    whole = sum(rarity.values())
    found = []
    for commit in clues.commits:
        if shared := rarity.keys() & commit.paths:
            covered = sum(rarity[path] for path in sorted(shared)) / whole
            extra = max(1, len(commit.paths) - len(shared))
            found.append((commit, covered**2 / extra**0.5 / (1 + commit.age / PROJECT_HALF_LIFE)))
    return found


def _note_alike(clues: Clues, signals: Signals) -> None:
    alike = _alike(clues)
    total = sum(weight for _, weight in alike) + 0.1
    for commit, weight in alike:
        for path in commit.paths:
            own = signals[path]
            own["history.alike"] = own.get("history.alike", 0.0) + weight / total
            own["history.shared"] = own.get("history.shared", 0.0) + 1
            own.setdefault("history.last", 1 / log1p(2 + commit.age))
            if weight > own.get("history.closest", 0.0):
                own["history.closest"] = weight


def _note_folders(clues: Clues, signals: Signals) -> None:
    """Notes what came with other files of the same folders, and with files that were added to them."""
    folders = {folder_of(delta.path) for delta in clues.deltas}
    grown = {folder_of(delta.path) for delta in clues.deltas if delta.is_new}
    near, adding = [], []
    for commit in clues.commits:
        if commit.age < LATEST_COMMITS and (shared := folders.intersection(map(folder_of, commit.paths))):
            near.append((commit, (len(shared) / len(folders)) ** 2 / len(commit.paths) ** 0.5))
        if commit.added and not grown.isdisjoint(map(folder_of, commit.added)):
            adding.append((commit, 1.0))
    _note_shares("history.folder", near, signals)
    _note_shares("history.adding", adding, signals)


def _note_shares(name: str, weighted: Iterable[tuple[PastCommit, float]], signals: Signals) -> None:
    sums: defaultdict[str, float] = defaultdict(float)
    total = 0.5
    for commit, weight in weighted:
        total += weight
        for path in commit.paths:
            sums[path] += weight
    for path, value in sums.items():
        signals[path][name] = value / total


class Habits:
    """Which roles and folders the commits like this change touched, beyond the files of the change itself."""

    def __init__(self, clues: Clues) -> None:
        self.roles: defaultdict[Role, float] = defaultdict(float)
        self.folders: defaultdict[str, float] = defaultdict(float)
        self.larger = 0.0
        """The share of them that had other files at all."""
        alike = sorted(_alike(clues), key=lambda pair: -pair[1])[:40]
        total = sum(weight for _, weight in alike) + 0.1
        for commit, weight in alike:
            others = [path for path in commit.paths if path not in clues.changed]
            self.larger += bool(others) * weight / total
            for role in set(map(role_of, others)):
                self.roles[role] += weight / total
            for folder in set(map(folder_of, others)):
                self.folders[folder] += weight / total
        self.project_roles: defaultdict[Role, float] = defaultdict(float)
        """Of the project's latest commits that had every role of the change, the share that had each other role."""
        self.same_roles = 0.0
        """The share of those that had no other."""
        own = set(map(role_of, clues.changed))
        fitting = [
            roles for commit in clues.commits[:HABIT_COMMITS] if (roles := set(map(role_of, commit.paths))) >= own
        ]
        for roles in fitting:
            self.same_roles += (roles == own) / (len(fitting) + 1)
            for role in roles - own:
                self.project_roles[role] += 1 / (len(fitting) + 1)
