"""Keeps the standing rules that the user typed, word for word, in order with any later word that changes one."""

from typing import TYPE_CHECKING

from store.records import TypedDict
from store.sessions.events import Answered, Briefed, Event, Prompted
from store.sessions.parts.part import Position, SessionPart

if TYPE_CHECKING:
    from store.sessions.prose.directives import Sentence

MAX_RULES = 80
"""More than a summary has room for."""
MAX_TOPICS = 12
MAX_LASTING_WORDS = 20


class StandingRule(TypedDict):
    text: str
    turn: int
    strength: int
    """How surely it lasts. A change is as strong as what it changes, so that it is never dropped first."""
    changes: bool
    """Whether it may change or withdraw an earlier one."""
    changed_by: str
    """The later sentence that may have changed or withdrawn it."""
    is_withdrawn: bool
    """Whether that sentence takes all of it back."""
    topics: list[str]
    names: list[str]
    """The files, folders and symbols that it names."""
    forbids: list[str]
    """Those of them that it forbids changing."""


class LastingWord(TypedDict):
    """A sentence that bears on later sessions: a rule that says so, or what may withdraw one."""

    text: str
    turn: int
    is_rule: bool
    withdrawn: list[str]
    """The rules of this session that it takes back without naming them."""


class Rules(SessionPart):
    CONCERNS = (Prompted, Answered, Briefed)

    def __init__(self) -> None:
        self.kept: list[StandingRule] = []
        """In the order in which they were said."""
        self.forgotten = 0
        self.lasting: list[LastingWord] = []

    def by_worth(self) -> list[StandingRule]:
        """Returns the surest first. Among equals come changes, and then the earliest and the latest rules by turns."""
        last = len(self.kept) - 1
        order = [(-rule["strength"], not rule["changes"], min(at, last - at), at) for at, rule in enumerate(self.kept)]
        return [self.kept[at] for *_, at in sorted(order)]

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Briefed):
            for number, rule in enumerate(event.rules):
                self._inherit(rule.text, number - len(event.rules))
        elif (isinstance(event, Prompted) and not event.delegated) or (isinstance(event, Answered) and event.is_typed):
            # Most events are not prompts, and a hook pays for imports.
            from store.sessions.prose.directives import Sentence
            from store.sessions.prose.reading import read_prompt

            for sentence in read_prompt(event.text):
                if isinstance(sentence, Sentence):
                    self._consider(sentence, now.turn)

    def _inherit(self, text: str, turn: int) -> None:
        """Takes in a rule of the parent's session, where its heading or an earlier rule may have made it one."""
        from store.sessions.prose.directives import FIRM, read_typed

        for sentence in list(read_typed(text))[:1]:
            self._consider(sentence._replace(rule=text, strength=max(sentence.strength, FIRM), outlasts=False), turn)

    def _consider(self, sentence: "Sentence", turn: int) -> None:
        from store.sessions.prose.directives import FIRM
        from store.sessions.prose.sentences import topics

        is_rule, releases, text = sentence.strength >= FIRM, sentence.withdraws or sentence.permits, sentence.rule
        if not (is_rule or releases):
            return
        about = topics(text)
        earlier = [rule for rule in self.kept if rule["turn"] < turn and rule["text"] != text and releases]
        changed = [rule for rule in earlier if is_about(about, set(rule["topics"]))]
        unnamed = sentence.withdraws and not changed and len(about - _WITHDRAWING) == 0
        if unnamed:
            changed = [rule for rule in earlier[-1:] if rule["turn"] >= turn - 2 or "rule" in text]
        if sentence.outlasts or (releases and not sentence.is_passing):
            withdrawn = [rule["text"] for rule in changed if unnamed]
            word = LastingWord(text=text, turn=turn, is_rule=sentence.outlasts, withdrawn=withdrawn)
            self.lasting = [*self.lasting, word][-MAX_LASTING_WORDS:]
        for rule in changed:
            rule["changed_by"] = text
            rule["is_withdrawn"] = not sentence.is_passing and (unnamed or takes_back(text, rule["text"]))
        if is_rule or changed:
            strength = max([sentence.strength, *(rule["strength"] for rule in changed)])
            self._add(text, turn, strength, bool(changed), sorted(about)[:MAX_TOPICS] if is_rule else [])

    def _add(self, text: str, turn: int, strength: int, changes: bool, about: list[str]) -> None:
        from store.sessions.prose.subjects import forbidden_names, rule_names

        forbids = forbidden_names(text) if about else []
        names = rule_names(text) if about else []
        self.kept = [rule for rule in self.kept if rule["text"] != text]
        self.kept.append(
            StandingRule(
                text=text,
                turn=turn,
                strength=strength,
                changes=changes,
                changed_by="",
                is_withdrawn=False,
                topics=about,
                names=names,
                forbids=forbids,
            )
        )
        if len(self.kept) > MAX_RULES:
            self.kept.remove(self.by_worth()[-1])
            self.forgotten += 1


_WITHDRAWING = frozenset(
    "scratch take back longer applie apply hold ignore earlier previou disrega restric constra lifted last drop".split()
)
"""The topics of a sentence that withdraws a rule and does not say which."""


def is_about(said: set[str], rule: set[str]) -> bool:
    """Tells whether a sentence is about a rule's subject: it has half of the rule's topics, or half of its own are."""
    said = said - _WITHDRAWING
    shared = len(said & rule)
    return shared > 0 and 2 * shared >= min(len(said), len(rule))


def takes_back(sentence: str, rule: str) -> bool:
    """Tells whether a sentence that withdraws or permits something lifts all of a rule, and not just one case of it."""
    from store.sessions.prose import cues
    from store.sessions.prose.sentences import topics

    words, framing = cues.marked(sentence), topics("project repo repository codebase forward future folder directory")
    said, subject = topics(sentence) - _WITHDRAWING - framing, topics(rule) - framing
    if cues.has(words, cues.EXCEPTIONS) or not said & subject:
        return False
    if cues.has(words, cues.WITHDRAWALS):
        return is_about(said, subject)
    is_ban = cues.has(cues.marked(rule), cues.NEGATIONS)
    is_opposite = is_ban != cues.has(words, cues.NEGATIONS)
    return is_opposite and 3 * len(said & subject) >= 2 * len(subject) and len(said - subject) <= 1
