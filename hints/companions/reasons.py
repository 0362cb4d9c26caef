"""Says why a file may belong to a change, in facts that a person can check with `git log` or a search."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from hints.companions.clues import Clues
from hints.companions.delta import find_word, is_compound
from hints.companions.paths import role_of
from hints.companions.text_signals import MAX_WORDS, Probes
from hints.quoting import code
from hints.ranking.names import FILLER, base_name, folder_of, subject_stems
from hints.wording import counted
from store.records import NamedTuple

WINDOWS = (10, 30, 60)
"""How many of a file's last commits a reason may count in."""
SECOND_REASON = 0.25
"""The strength from which a second fact is worth its words."""
QUOTED = 60


class Reason(NamedTuple):
    strength: float
    """From 0 to about 1. It chooses among the facts about one file, and has no part in the ranking."""
    text: str
    line: int = 0
    quotes: tuple[str, str] = ("", "")
    """A word that it quotes, and the line that the word stands in."""


class Reasons:
    def __init__(self, clues: Clues, probes: Probes, redact: Callable[[str], str]) -> None:
        """`redact` masks the secrets in whatever is quoted from a file."""
        self._clues, self._probes, self._redact = clues, probes, redact
        self._names = Counter(map(base_name, clues.changed))

    def of(self, path: str, text: str) -> Reason:
        """Words the strongest one or two facts about a file, as a phrase whose subject is that file."""
        sources = self._history(path), self._place(path), self._lines(path, text), self._symbols(path, text)
        facts = sorted((best for found in sources if (best := self._best(found))), reverse=True)
        facts = facts[:1] + [fact for fact in facts[1:2] if fact.strength >= SECOND_REASON]
        facts = facts or [self._last_resort(path)]
        line = next((fact.line for fact in facts if fact.line), 1)
        return Reason(facts[0].strength, ", and ".join(fact.text for fact in facts), line)

    def _best(self, facts: Iterable[Reason]) -> Reason | None:
        """Passes over a fact that would quote part of a secret, which only the word's line can show."""
        ordered = sorted(facts, reverse=True)
        return next((fact for fact in ordered if fact.quotes[0] in self._redact(fact.quotes[1])), None)

    def _history(self, path: str) -> Iterator[Reason]:
        for changed, commits in self._clues.commits_by_file.items():
            shared = [path in commit.paths for commit in commits]
            for window in WINDOWS:
                count, total = sum(shared[:window]), len(shared[:window])
                if count:
                    # Merges and sweeping commits are not held, so these are not always its very last commits.
                    share = f"{count} of {total} recent commits" if total > 1 else "a commit"
                    words = f"changed in {share} of {self._short(changed, path)}"
                    yield Reason(1.3 * (count - 0.5) / (total + 2), words)

    def _place(self, path: str) -> Iterator[Reason]:
        role, subject = role_of(path), subject_stems(path)
        for delta in self._clues.deltas:
            other, other_role = self._short(delta.path, path), role_of(delta.path)
            if subject and subject == subject_stems(delta.path):
                if other_role == "source" and role in ("test", "docs"):
                    yield Reason(0.6, f"is {'a test file' if role == 'test' else 'a docs page'} named like {other}")
                else:
                    yield Reason(0.5 if role != other_role else 0.2, f"is named like {other}")
            elif folder_of(path) == folder_of(delta.path):
                yield Reason(0.02, f"is in the same folder as {other}")
            if path in self._clues.importers.get(delta.path, ()):
                yield Reason(0.1, f"uses {other}")
            if path in self._clues.imports.get(delta.path, ()):
                yield Reason(0.09, f"is used by {other}")

    def _lines(self, path: str, text: str) -> Iterator[Reason]:
        held = self._probes.held.get(path, set())
        lines = list(map(str.strip, text.split("\n"))) if held else []
        for delta in self._clues.deltas if held else ():
            for line in held.intersection(delta.removed):
                words = f"has the line {self._quoted(line)}, which was edited in {self._short(delta.path, path)}"
                yield Reason(min(0.8, len(line) / 70), words, lines.index(line) + 1)

    def _symbols(self, path: str, text: str) -> Iterator[Reason]:
        clues = self._clues
        used = {use.name for use in clues.users if use.path == path and use.resolved and not use.inherits}
        for word, files in self._probes.words.get(path, [])[:MAX_WORDS]:
            if (at := find_word(text, word)) < 0:
                continue
            defines = path in clues.defining.get(word, ())
            verb = "defines" if defines else "uses" if word in used else "spells"
            strength, clause = self._about(word, path)
            strength *= (1.0 if is_compound(word) or verb != "spells" else 0.3) * (1.3 if defines else 1) / files**0.3
            line = 0 if defines else text.count("\n", 0, at) + 1
            yield Reason(strength, f"{verb} {self._quoted(word)}, {clause}", line, (word, _line_at(text, at)))
        for name, paths in clues.lacking.items():
            if path in paths and find_word(text, name) < 0:
                yield Reason(
                    0.9 / len(paths), f"does not have {self._quoted(name)}, which the new lines may expect of it"
                )
        for name in used:
            if find_word(text, name) >= 0:
                yield Reason(0.2 if clues.edited[name] else 0.11, f"uses {self._quoted(name)}, which the change edits")

    def _about(self, word: str, path: str) -> tuple[float, str]:
        """Says how telling a word is, and what the change did with it."""
        has_moved = any(word in line for delta in self._clues.deltas for line in delta.added)
        for delta in self._clues.deltas:
            if word in delta.gone and not has_moved:
                return 0.8, f"which the change removed from {self._short(delta.path, path)}"
        if word in self._clues.edited:
            return 0.6 if self._clues.edited[word] else 0.15, "the name of an edited symbol"
        for delta in self._clues.deltas:
            if word in delta.fresh:
                return 0.5, f"which is newly mentioned in {self._short(delta.path, path)}"
            if word in delta.altered:
                return 0.45, f"which is in the edited lines of {self._short(delta.path, path)}"
        if self._probes.kinds.get(word) == "path":
            return 0.4, "which is in the path of a changed file"
        return 0.25, "which is in or beside the edited lines"

    def _last_resort(self, path: str) -> Reason:
        if count := sum(path in commit.paths for commit in self._clues.commits[:60]):
            return Reason(0.0, f"changed in {counted(count, 'recent commit')}")
        for term, paths in self._clues.named.items():
            if path in paths and term in path.lower():
                return Reason(0.0, f"has {self._quoted(term)} in its path, a word that the change also has")
        if path in self._clues.relevance or path in self._probes.words:
            return Reason(0.0, "shares some uncommon words with the change")
        return Reason(0.0, "has only a weak tie to the change")

    def _quoted(self, text: str) -> str:
        return code(self._redact(text), QUOTED)

    def _short(self, changed: str, path: str) -> str:
        """Names a changed file by its base name, unless that could be taken for another."""
        name = base_name(changed)
        is_plain = name.partition(".")[0].strip("_") in FILLER
        return name if self._names[name] == 1 and name != base_name(path) and not is_plain else changed


def _line_at(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 : at + QUOTED * 4].partition("\n")[0]
