"""Decides what to volunteer after an event: runs the rules that it triggers, and keeps them quiet and within budget.

Hooks, tools and the replay all come through `advise`. What a rule says is the rule's own business.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module

from hints.quoting import defuse
from hints.situation import NO_SOURCES, Hint, HintSettings, Situation, Sources
from hints.tokens import estimate
from store.code.model.view import CodeView
from store.records import NamedTuple
from store.sessions.events import (
    Checked,
    Edited,
    Event,
    Hinted,
    Planned,
    Prompted,
    Queried,
    Ran,
    Read,
    Reshaped,
    Searched,
    Started,
)
from store.sessions.session import Session

MAX_HINTS = 2
"""One reply holds at most this many hints. More read as noise, and the rest can wait for the next event."""
SHORTEST_HINT = 15
"""A rule is not run when there is room for fewer tokens than this."""
SUGGESTION_SHARE = 0.7
"""Suggestions may use this share of a window's budget. The remainder is kept for warnings."""


class Rule(NamedTuple):
    name: str
    function: str
    """Names the rule as `module:function` under `hints.rules`.

    It is imported only when it is triggered, and yields its best `Hint` first.
    """
    triggers: tuple[type, ...]
    warns: bool = False
    """A warning says that something is wrong, and is given in quiet mode too. The rest are suggestions."""
    budgeted: bool = True
    """This is false only for a rule that bounds its own text, and whose silence would leave broken code unmentioned."""
    sure: bool = False
    """Marks a suggestion that runs in quiet mode too, and itself holds back all but its surest hints there."""
    quotes: bool = False
    """Marks a rule that quotes the user, and so makes safe all that it echoes and keeps its «»."""
    needs_peers: bool = False
    """Marks a rule that is not even imported unless other sessions are at work."""


RULES: tuple[Rule, ...] = (
    Rule("broken", "breakage:broken_uses", (Reshaped,), warns=True, budgeted=False),
    Rule("peers", "peers:other_agents", (object,), warns=True, budgeted=False, needs_peers=True),
    Rule("standing_rule", "standing:names_touched_code", (Read, Edited), warns=True, budgeted=False, quotes=True),
    Rule("earlier_rules", "standing:from_earlier_sessions", (Started,), warns=True, budgeted=False, quotes=True),
    Rule("still_broken", "undone:still_broken", (Checked,), warns=True, budgeted=False),
    Rule("loop", "commands:failing_in_a_loop", (Ran,), warns=True),
    Rule("changed_on_disk", "files:changed_on_disk", (Read, Edited, Ran, Prompted, Queried), warns=True),
    Rule("impact_overlap", "queries:impact_overlaps_edits", (Queried,), warns=True),
    Rule("undone", "undone:possibly_undone", (Checked,)),
    Rule("note", "notes:remembered", (Read, Edited, Ran, Prompted, Queried), sure=True),
    Rule("area_again", "queries:area_explored_again", (Queried,)),
    Rule("symbol_again", "queries:symbol_asked_again", (Queried,)),
    Rule("start", "suggestions:where_to_start", (Prompted,), sure=True),
    Rule("related", "suggestions:related_code", (Read, Edited), sure=True),
    Rule("searched", "suggestions:after_search", (Searched,), sure=True),
    Rule("untested", "commands:edited_since_tests", (Read, Ran, Planned, Prompted, Queried)),
    Rule("key_symbol", "queries:unseen_key_symbol", (Queried,)),
)
"""Lists the rules, the most urgent first."""


def advise(
    session: Session,
    events: Sequence[Event],
    code: CodeView,
    settings: HintSettings,
    sources: Sources = NO_SOURCES,
    max_tokens: int | None = None,
) -> list[Hinted]:
    """Returns the hints to deliver, in at most `max_tokens`.

    The session must already have applied `events`, and the caller journals what is returned.
    """
    if settings.hints == "off":
        return []
    situation = Situation(session, events, code, settings, sources)
    given: list[Hinted] = []
    for rule in RULES:
        speaks = rule.warns or rule.sure or settings.hints == "normal"
        speaks &= sources.peers is not None or not rule.needs_peers
        if not speaks or not any(isinstance(event, rule.triggers) for event in events):
            continue
        room = _room(rule, situation, max_tokens) - sum(hint.tokens for hint in given)
        with sources.containing(f"hint rule {rule.name}"):
            if room >= SHORTEST_HINT and (hinted := _first_new_hint(rule, situation, room)):
                given.append(hinted)
        if len(given) == MAX_HINTS:
            break
    return given


def _room(rule: Rule, situation: Situation, max_tokens: int | None) -> float:
    settings = situation.settings
    budget = settings.session_hint_tokens * (1 if rule.warns else SUGGESTION_SHARE)
    room = min(settings.hint_tokens, budget - situation.session.advice.tokens) if rule.budgeted else float("inf")
    return room if max_tokens is None else min(room, max_tokens)


def _first_new_hint(rule: Rule, situation: Situation, room: float) -> Hinted | None:
    module, _, name = rule.function.partition(":")
    function: Callable[[Situation], Iterable[Hint]] = getattr(import_module(f"hints.rules.{module}"), name)
    for hint in function(situation):
        if not situation.session.advice.has_said(rule.name, hint.key):
            text = hint.text if rule.quotes else defuse(hint.text)
            if (tokens := estimate(text)) <= room:
                return Hinted(rule.name, hint.key, text, hint.files, tokens)
    return None
