"""The standing rules that the user gave, word for word, in order with any later word that changes one."""

from typing import TYPE_CHECKING, TypedDict

from store.sessions.events import Event, Prompted
from store.sessions.parts.part import Position, SessionPart, with_last

if TYPE_CHECKING:
    from store.sessions.prose.directives import Sentence

MAX_RULES = 80
"""More than a summary has room for."""
MAX_TOPICS = 12
MAX_CHOICES = 6


class StandingRule(TypedDict):
    text: str
    turn: int
    strength: int
    """How surely it is a rule. A change is as strong as what it changes, so that it is never dropped first."""
    changes: bool
    """Whether it may change or withdraw an earlier one."""
    topics: list[str]


class Rules(SessionPart):
    CONCERNS = (Prompted,)

    def __init__(self) -> None:
        self.kept: list[StandingRule] = []
        """In the order in which they were said."""
        self.forgotten = 0
        self.choices: list[str] = []
        """The latest sentences in which the user decided something."""

    def by_worth(self) -> list[StandingRule]:
        """The surest first. Among equals, changes, and then the earliest and the latest rules by turns."""
        last = len(self.kept) - 1
        order = [(-rule["strength"], not rule["changes"], min(at, last - at), at) for at, rule in enumerate(self.kept)]
        return [self.kept[at] for *_, at in sorted(order)]

    def apply(self, event: Event, now: Position) -> None:
        if not isinstance(event, Prompted):
            return
        from store.sessions.prose.directives import (
            read_prompt,  # Most events are not prompts, and a hook pays for imports.
        )

        for sentence in read_prompt(event.text):
            if sentence.decides:
                self.choices = with_last(self.choices, [sentence.text], MAX_CHOICES)
            if sentence.strength or (self.kept and (sentence.withdraws or sentence.permits)):
                self._consider(sentence, now.turn)

    def _consider(self, sentence: "Sentence", turn: int) -> None:
        from store.sessions.prose.sentences import topics

        about = topics(sentence.text)
        earlier = [rule for rule in self.kept if rule["turn"] < turn and rule["text"] != sentence.text]
        changed = [rule for rule in earlier if _changes(sentence, about, rule)]
        if sentence.withdraws and not changed:
            changed = earlier[-1:]
        if strength := max([sentence.strength, *(rule["strength"] for rule in changed)]):
            self.kept = [rule for rule in self.kept if rule["text"] != sentence.text]
            changes = bool(changed) and (sentence.withdraws or sentence.permits)
            subjects = sorted(about)[:MAX_TOPICS] if sentence.strength else []
            self.kept.append(
                StandingRule(text=sentence.text, turn=turn, strength=strength, changes=changes, topics=subjects)
            )
        if len(self.kept) > MAX_RULES:
            self.kept.remove(self.by_worth()[-1])
            self.forgotten += 1


def _changes(sentence: "Sentence", about: set[str], rule: StandingRule) -> bool:
    """Whether the two are about the same thing: a good part of what the shorter one names."""
    shared = len(about.intersection(rule["topics"]))
    return shared > 0 and (sentence.withdraws or 3 * shared >= min(len(about), len(rule["topics"])))
