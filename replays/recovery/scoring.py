"""Scores the two summaries at each cut, from their text alone.

Ours must give a file's whole path, and an edited one under an "Edited" heading. The client's prose need only hold the
base name somewhere. Rules count when they are there word for word, which the client does not aim at.
"""

import re
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from hints.tokens import estimate
from replays.recovery.cuts import Cut
from replays.recovery.inputs import Label

RULES = "Standing rules"


class Share(NamedTuple):
    ours: int
    theirs: int
    total: int


class Scores(NamedTuple):
    compactions: int
    edited: Share
    compactions_with_every_edit: Share
    edited_then_reverted: int
    """Of the edited files that ours does not list as edited, those that it lists as reverted or gone."""
    listed_for_commands: int
    """Listed as edited because a shell command wrote, moved or removed them."""
    listed_wrongly: int
    reopened: Share
    rules: dict[str, Share]
    """By half. A rule counts if it is there at every later compaction."""
    rules_recognised: dict[str, int]
    """Of those, the ones that ours lists as rules. The rest stand within a quoted request."""
    median_characters: tuple[float, float]
    """Ours, and the client's."""
    most_characters: int
    most_tokens: int


def score(cuts: Sequence[Cut]) -> Scores:
    edits, reopened = [], []
    reverted = for_commands = wrongly = 0
    for cut in cuts:
        listed, undone = paths_under(cut.ours, "Edited"), paths_under(cut.ours, "Tried")
        edits.append([(_is_among(path, listed), _is_named(path, cut.theirs)) for path in cut.edited])
        reverted += sum(_is_among(path, undone) and not _is_among(path, listed) for path in cut.edited)
        others = {path for path in listed if not any(_is_among(edited, [path]) for edited in cut.edited)}
        for_commands += len(others & cut.edited_by_commands)
        wrongly += len(others - cut.edited_by_commands)
        named = paths_under(cut.ours, "")
        reopened += [(_is_among(path, named), _is_named(path, cut.theirs)) for path in cut.reopened]
    labels = {label for cut in cuts for label in cut.rules}
    halves = {
        half: [label for label in labels if label.half == half] for half in sorted({each.half for each in labels})
    }
    return Scores(
        compactions=len(cuts),
        edited=_share([pair for pairs in edits for pair in pairs]),
        compactions_with_every_edit=_share([_always(pairs) for pairs in edits]),
        edited_then_reverted=reverted,
        listed_for_commands=for_commands,
        listed_wrongly=wrongly,
        reopened=_share(reopened),
        rules={half: _share([_kept(label, cuts) for label in each]) for half, each in halves.items()},
        rules_recognised={half: sum(_kept(label, cuts, RULES)[0] for label in each) for half, each in halves.items()},
        median_characters=(median(len(cut.ours) for cut in cuts), median(len(cut.theirs) for cut in cuts)),
        most_characters=max(len(cut.ours) for cut in cuts),
        most_tokens=max(estimate(cut.ours) for cut in cuts),
    )


def paths_under(summary: str, heading: str) -> set[str]:
    """The paths that open the items of the sections on files whose headings start so."""
    paths = set()
    for section in _sections(summary, heading):
        if section.startswith(("Edited", "Tried", "Read")):
            for item in re.findall(r"(?m)^- (?!and \d|You: |`)(.*)", section):
                folder, _, names = re.sub(r" \(.*?\)", "", item).partition(":")[0].rstrip("}").rpartition("{")
                paths |= {folder + name for name in names.split(", ")}
    return paths


def _kept(label: Label, cuts: Sequence[Cut], heading: str = "") -> tuple[bool, bool]:
    """Whether our sections under `heading`, and the client's summary, hold a rule at every cut after it."""
    later = [(cut, cut.rules[label]) for cut in cuts if label in cut.rules]
    return _always(
        [(_has("".join(_sections(cut.ours, heading)), words), _has(cut.theirs, words)) for cut, words in later]
    )


def _sections(summary: str, heading: str) -> list[str]:
    return [section for section in summary.split("\n## ")[1:] if section.startswith(heading)]


def _is_among(path: str, listed: Collection[str]) -> bool:
    """`path` may be absolute, and ours start at the root."""
    return any(path == ours or path.endswith(f"/{ours}") for ours in listed)


def _is_named(path: str, summary: str) -> bool:
    return path.rpartition("/")[2] in summary


def _has(summary: str, words: str) -> bool:
    return " ".join(words.split()) in " ".join(summary.split())


def _always(pairs: Sequence[tuple[bool, bool]]) -> tuple[bool, bool]:
    return all(ours for ours, _ in pairs), all(theirs for _, theirs in pairs)


def _share(pairs: Sequence[tuple[bool, bool]]) -> Share:
    return Share(sum(ours for ours, _ in pairs), sum(theirs for _, theirs in pairs), len(pairs))
