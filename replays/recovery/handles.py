"""Finds the handles that an agent needed after a cut: its branch, its pull request or issue, and its plan file.

A handle counts when one of the agent's next tool calls spells it and the conversation had it before the cut.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from replays.conversations.messages import Message, Record

NEXT_CALLS = 30
TRUNKS = frozenset({"main", "master", "HEAD", ""})
"""An agent spells these without having to be told."""

_NEW_BRANCH = re.compile(r"\bgit (?:checkout|switch|worktree add)\b[^\n;&|]*? -[bBcC] ([\w./-]+)")
_USED_NUMBER = re.compile(r"(?:\bgh (?:pr|issue) [a-z]+ #?|/(?:pulls?|issues)/)(\d+)\b")
_NAMED_NUMBER = re.compile(r"(?i)(?:#|\b(?:pr|pull request|issue)(?: [a-z]+)? |/(?:pulls?|issues)/)(\d+)\b")
_MARKDOWN_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.md\b")
_PLAN = re.compile(r"(?i)(?:^|/)plans?/[^/]+$|(?<![a-z])plan(?![a-z])[^/]*$")
_EDITS = frozenset({"Edit", "MultiEdit", "Write", "apply_patch", "replace", "write_file", "ExitPlanMode"})


class Handle(NamedTuple):
    kind: Literal["branch", "number", "plan"]
    name: str

    def is_named_in(self, text: str) -> bool:
        if self.kind == "number":
            return self.name in _NAMED_NUMBER.findall(text)
        return _spells(text, self.name)


def handles_at(records: Sequence[Record], messages: Sequence[Message], line: int) -> list[Handle]:
    """Lists the handles that the agent used in its next calls after this line, and had before."""
    own = [message for message in messages if not message.delegated]
    calls = [_target(message) for message in own if message.kind == "call" and message.line > line][:NEXT_CALLS]
    earlier = _known([message for message in own if message.line <= line])
    git = "\n".join(command for call in calls for command in re.findall(r"\b(?:git|gh) [^\n;&|]*", call))
    branches = {*map(_branch, records[:line]), *_NEW_BRANCH.findall(earlier)} - TRUNKS
    numbers = set(_USED_NUMBER.findall("\n".join(calls))) & set(_NAMED_NUMBER.findall(earlier))
    return sorted(
        [Handle("branch", name) for name in branches if _spells(git, name)]
        + [Handle("number", number) for number in numbers]
        + [Handle("plan", name) for name in _plans(calls) & _plans([earlier])]
    )


def _known(messages: Sequence[Message]) -> str:
    """What was said and done. Of the tools' output it keeps only what a command created, and no listing."""
    creating = {each.call for each in messages if each.kind == "call" and re.search(r"\bgh \w+ create\b", each.text)}
    return "\n".join(
        _target(each) if each.kind == "call" else each.text
        for each in messages
        if each.kind in ("user", "agent", "call") or (each.kind == "result" and each.call in creating)
    )


def _target(call: Message) -> str:
    """A call's arguments, without the text that an edit writes."""
    if call.tool not in _EDITS:
        return call.text
    return "\n".join(re.findall(r"(?m)^(?:\*\*\* \w+ File: )?(\S+\.md)$", call.text))


def _branch(record: Record) -> str:
    payload = record.get("payload")
    git = payload.get("git") if isinstance(payload, dict) else None
    return str(record.get("gitBranch") or (git.get("branch") if isinstance(git, dict) else None) or "")


def _plans(texts: Iterable[str]) -> set[str]:
    paths = (path for text in texts for path in _MARKDOWN_FILE.findall(text))
    return {path.rpartition("/")[2] for path in paths if _PLAN.search(path)}


def _spells(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w/-])", text) is not None
