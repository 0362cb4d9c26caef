"""Cuts a session into turns, each a request with all that came of it, as the passages that can be searched."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from store.memory.recall.source import Numbered
from store.sessions import events as kinds
from store.sessions.commands.invocation import identity
from store.sessions.prose.pieces import is_client_command, is_errand

Kind = Literal[
    "prompt", "answer", "decision", "remark", "report", "plan", "error", "command", "commit", "link", "file", "symbol"
]


class Passage(NamedTuple):
    kind: Kind
    text: str


@dataclass
class Turn:
    at: float
    passages: dict[Passage, int] = field(default_factory=dict)
    """Each once, with the number of the last entry that has it."""
    is_compacted: bool = False
    is_rewound: bool = False

    def entries_of(self, kind: Kind) -> list[int]:
        return [number for passage, number in self.passages.items() if passage.kind == kind]

    @property
    def is_settled(self) -> bool:
        """Tells whether the turn is more than a question that the agent is still looking into."""
        return self.is_compacted or any(passage.kind in ("answer", "file", "commit") for passage in self.passages)


def turns_of(entries: Sequence[Numbered]) -> list[Turn]:
    """Takes entries in the order of their times. A mere "yes" or "commit it" continues the turn before it."""
    turns: list[Turn] = []
    disowned = {event for entry in entries for event in entry.events if isinstance(event, kinds.Disowned)}
    for entry in entries:
        for event in entry.events:
            if isinstance(event, kinds.Edited) and (event.path, event.digest) in disowned:
                continue
            if isinstance(event, kinds.Prompted):
                if is_client_command(event.text) or (turns and is_errand(event.text)):
                    continue
                turns.append(Turn(entry.at))
            elif isinstance(event, kinds.Rewound):
                for turn in turns:
                    turn.is_rewound |= turn.at >= event.since
            elif isinstance(event, kinds.Compacted) and turns:
                turns[-1].is_compacted = True
            for passage in passages_of(event):
                turns = turns or [Turn(entry.at)]
                turns[-1].passages[passage] = entry.number
    return turns


def passages_of(event: kinds.Event) -> list[Passage]:
    """Returns what can be searched of an event. What we said ourselves is left out, as it quotes other sessions."""
    return [passage for passage in _passages(event) if passage.text.strip()]


def _passages(event: kinds.Event) -> Iterator[Passage]:
    match event:
        case kinds.Edited(path=path, symbols=symbols):
            yield Passage("file", path)
            yield from (Passage("symbol", symbol.key.partition("#")[0]) for symbol in symbols)
        case kinds.Ran(command=command, error=error, runs=runs) if identity(command):
            yield Passage("command", command)
            yield from _errors(error, runs or ())
        case kinds.Reported(error=error, run=run):
            yield from _errors(error, [run] if run else ())
        case kinds.Prompted(text=text):
            yield Passage("prompt", text)
        case kinds.Answered(subject=question, text=text):
            yield Passage("decision", f"{question} The user's answer: {text}")
        case kinds.Replied(text=text):
            yield Passage("answer", text)
        case kinds.Stated(kind=kind, text=text):
            yield Passage("decision" if kind in ("decision", "dead_end") else "remark", text)
        case kinds.SubagentReplied(text=text, subject=subject):
            yield Passage("report", f"{subject}\n{text}")
        case kinds.UsedPlan(text=text):
            yield Passage("plan", text)
        case kinds.Planned(todos=todos):
            yield from (Passage("plan", todo.text) for todo in todos)
        case kinds.Committed(hash=commit, subject=subject):
            yield Passage("commit", f"{commit} {subject}".strip())
        case kinds.Referenced(kind=kind, number=number, subject=subject):
            yield Passage("link", f"{'pull request (PR)' if kind == 'pull' else kind} {number} {subject}".strip())
        case kinds.Branched(name=name, action="used"):
            yield Passage("link", f"branch {name}")


def _errors(error: str, runs: Iterable[kinds.Run]) -> Iterator[Passage]:
    problems = [problem for run in runs for problem in run.problems]
    yield from (Passage("error", f"{each.subject or each.path} {each.text}".strip()) for each in problems)
    yield Passage("error", error)
