"""Names a session, or a piece of its work, by the request that says what it was for."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from store.records import NamedTuple
from store.sessions.events import Committed, Edited, Event, Prompted
from store.sessions.prose import plans
from store.sessions.prose.directives import FIRM, LASTING, Sentence
from store.sessions.prose.pieces import ERRANDS, is_client_command
from store.sessions.prose.reading import read_prompt
from store.sessions.prose.sentences import COMMON_WORDS

MAX_TITLE = 300
TELLING = 2
"""A request with this many words of its own can stand for a whole session."""
STEERING = frozenset(
    "agent agents another anything apply back began begun both branch broken check claude codex commits complete "
    "completed concerns continuing current earlier else everything failing failures findings finished first fixes "
    "gemini give going handover head idea implement improve issue issues job know last latest left loaded look main "
    "master missed missing option out over pending pick plan previous problem problems progress pull ready rebase "
    "remain remaining remains review second see session show staged start started state status stopped suggestion "
    "suggestions summarise summarize summary take takeover task tasks tell things think time todo tool unfinished "
    "update verify yesterday".split()
)
"""The words by which a user steers work that is already under way, as in "anything left?" or "pick up the task"."""
_EMPTY = STEERING | ERRANDS | COMMON_WORDS
_ERRAND = (
    r"(?i)(?:(?:and|just|now|ok|okay|please|then|yes)\W+)*"
    r"(?:commit|push|merge|go ahead|(?:do|fix|implement) (?:it|that|them|this))[ ,.]"
)
"""Opens a sentence that only says how to go on with what was asked before, unless the sentence is long."""
LONGEST_ERRAND = 70
_NOT_WORDS = r"https?://\S+|(?<!\S)(?:/[\w:.-]+(?!\S)|--?\w\S*)|\b(?=[a-f]*\d)[\da-f-]{6,}\b"
"""Links, slash commands, options and ids."""
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,3}"
"""Stands for one word in a script that is written without spaces."""


class Subject(NamedTuple):
    text: str
    words: int
    """How many of its words say what it is about."""


def title_of(events: Sequence[Event]) -> str:
    """Titles a session by its first telling request. A question gives way to an order that came before any edit."""
    first_edit = next((at for at, event in enumerate(events) if isinstance(event, Edited)), 0)
    orders = (each for each in _subjects(events[:first_edit]) if not each.text.endswith(("?", "？")))
    for subjects, least in ((orders, TELLING), (_subjects(events), TELLING), (_subjects(events), 1)):
        if title := next((each.text for each in subjects if each.words >= least), ""):
            return title
    return next((each.text for each in _subjects(events)), "")


def latest_purpose(events: Sequence[Event]) -> str:
    """Returns the last request among the events that says what it is about."""
    return next((each.text for each in _subjects(reversed(events)) if each.words), "")


def title_of_work(events: Sequence[Event], paths: Collection[str]) -> str:
    """Returns the request that led to the first uncommitted edit of these files, or else the session's title."""
    edits = [at for at, event in enumerate(events) if isinstance(event, Edited) and event.path in paths]
    committed = max((at for at, event in enumerate(events) if isinstance(event, Committed)), default=-1)
    first = next((at for at in edits if at > committed), edits[-1] if edits else 0)
    return latest_purpose(events[:first]) or title_of(events)


def _subjects(events: Iterable[Event]) -> Iterator[Subject]:
    prompts = (event.text for event in events if isinstance(event, Prompted) and not is_client_command(event.text))
    return filter(None, map(_subject, prompts))


def _subject(prompt: str) -> Subject | None:
    """Picks a plan's title, or the first telling sentence that is no standing rule, or the first line of a paste."""
    if plan := plans.pasted_plan(prompt):
        return Subject(plan.partition("\n")[0].lstrip("# ")[:MAX_TITLE], TELLING)
    parts = list(read_prompt(prompt))
    typed = [part for part in parts if isinstance(part, Sentence)]
    asked = [part.text for part in typed if part.strength < FIRM or (part is typed[0] and _is_task(part))]
    pasted = [line for part in parts if not isinstance(part, Sentence) for line in part.text.splitlines()[:3]]
    subjects = [Subject(text.strip()[:MAX_TITLE], _count_words(text[:MAX_TITLE])) for text in _unwrapped(asked)]
    if not any(each.words for each in subjects):
        lines = [line.strip("#*>` ") for line in pasted if not line.startswith(("{", "<", "```"))]
        subjects += [Subject(line[:MAX_TITLE], _count_words(line[:MAX_TITLE])) for line in lines if line]
    # A rule alone is rarely what the work was for, so it titles a session only when nothing else does.
    subjects += [Subject(part.text[:MAX_TITLE], 0) for part in typed if part.strength >= FIRM]
    return max(subjects, key=lambda each: min(each.words, TELLING), default=None)


def _unwrapped(sentences: Sequence[str]) -> list[str]:
    """Joins the parts of a sentence that a line break divides."""
    whole: list[str] = []
    for text in sentences:
        if whole and whole[-1][-1:].isalnum() and text[:1].islower():
            whole[-1] += f" {text}"
        else:
            whole.append(text)
    return whole


def _is_task(opening: Sentence) -> bool:
    """Tells a request that is worded like a rule, as "Fix only the parser" is."""
    return opening.strength < LASTING and not re.match(
        r"(?i)(?:please )?(?:do not|don.?t|avoid|stop|no) ", opening.text
    )


def _count_words(text: str) -> int:
    if len(text) < LONGEST_ERRAND and re.match(_ERRAND, text):
        return 0
    text = re.sub(_NOT_WORDS, " ", text.lower())
    unspaced = re.findall(_UNSPACED, text)
    words = re.findall(r"[^\W\d][\w']{2,}", re.sub(_UNSPACED, " ", text).replace("’", "'"))
    return max(len(unspaced) - 1, 0) + len({word.removesuffix("'s") for word in words} - _EMPTY)
