"""Reads the labelled cuts: which rules bind, and which checks fail, at a line of a recorded conversation.

The labels are model-labelled, and were made without sight of a recovery text. They hold offsets into the messages of
`replays.conversations.messages`, never words. A label is doubtful where a careful reader could go either way: a design
choice that may bind, or a failure that was mended but not run again. Those count neither for nor against a text.
"""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from replays.conversations.messages import Message, Record, text_at
from store.errors import SidecarError

SHIPPED = tuple(Path(__file__).with_name(name) for name in ("tuning.jsonl", "held_out.jsonl"))
SPLITS = ("tuning", "held-out")


class Span(NamedTuple):
    line: int
    start: int
    end: int

    def text(self, messages: Sequence[Message]) -> str:
        return text_at(messages, self.line)[self.start : self.end]


class RuleLabel(NamedTuple):
    """Words that the user typed or chose, and that still bind later work."""

    words: Span
    doubtful: bool


class FailureLabel(NamedTuple):
    """A test run, build, linter or type check that is failing."""

    commands: list[Span]
    """Each spelling of the check, without the pipes and other commands around it."""
    signs: list[Span]
    """The failing tests' names, and the places and messages of the errors."""
    doubtful: bool


class LabelledCut(NamedTuple):
    repository: str
    split: str
    session: str
    line: int
    """The last record before the cut."""
    chosen: str
    """How the sample came by it.

    "compaction" is a real one, and "random" is a random step. "after-failure" is up to four steps after a check whose
    output looks failed. "late" is in the last fifth of a session that was picked because its user states rules.
    """
    digest: str
    """Of that record, which shows whether a copy of the session is the one that was labelled."""
    rules: list[RuleLabel]
    failures: list[FailureLabel]

    @property
    def id(self) -> str:
        return f"{self.session}@{self.line}"


def read_cuts(path: Path) -> list[LabelledCut]:
    """Reads a file with one labelled cut on each line."""
    try:
        return [_cut(json.loads(line)) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except (OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise SidecarError(f"Cannot read {path} ({error!r}). Give JSON lines like those of {SHIPPED[0]}.") from error


def digest(record: Record) -> str:
    return f"{zlib.crc32(json.dumps(record, sort_keys=True).encode()):08x}"


def _cut(fields: dict[str, Any]) -> LabelledCut:
    return LabelledCut(
        repository=str(fields["repository"]),
        split=str(fields["split"]),
        session=str(fields["session"]),
        line=int(fields["line"]),
        chosen=str(fields["chosen"]),
        digest=str(fields["digest"]),
        rules=[RuleLabel(_span(rule["words"]), bool(rule.get("doubtful"))) for rule in fields["rules"]],
        failures=[
            FailureLabel(
                list(map(_span, each["commands"])), list(map(_span, each["signs"])), bool(each.get("doubtful"))
            )
            for each in fields["failures"]
        ],
    )


def _span(numbers: list[int]) -> Span:
    return Span(*map(int, numbers))
