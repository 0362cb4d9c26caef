"""Keeps what the user asked for, in their own words. A mere "go on" is not a request."""

import re
from typing import TypedDict

from store.sessions.events import Event, Prompted
from store.sessions.parts.part import Position, SessionPart

MAX_REQUESTS = 40
RECENT = 7
"""How many requests are kept whole. Earlier questions have had their answer and go, and the rest are cut short."""
MAX_EARLIER_TEXT = 300
MAX_TEXT = 2400
END_SHARE = 4
"""One part in this many of a cut request comes from its end, where the question follows a paste."""
MAX_NUDGE = 100

NUDGES = frozenset(
    "a agreed ahead all alright and approved awesome b c carry continue cool correct d do done exactly fine finish for "
    "from go going good got great hello hey hi it just k keep left let let's lets lgtm looks makes moving next nice no "
    "nope now off ok okay on perfect please pls proceed rest resume retry right s sense so sounds step sure thank "
    "thanks that that's the then this thx try again up us we were where with work working y ya yea yeah yep yes you "
    "yup weiter ja oui sí si continúa continua continuez sigue да продолжай 继续 好 好的 続けて はい 계속".split()
)
"""A prompt of only these words lets the agent go on with what it was asked before."""
CLIENT_COMMANDS = frozenset(
    "/clear /compact /compress /config /context /cost /exit /help /hooks /login /mcp /model /quit /resume /rewind "
    "/stats /status".split()
)


class UserRequest(TypedDict):
    text: str
    turn: int


class Requests(SessionPart):
    CONCERNS = (Prompted,)

    def __init__(self) -> None:
        self.kept: list[UserRequest] = []
        """The first request and the latest ones, in order."""
        self.count = 0
        self.reply = ""
        """The latest prompt, if it was only a word or two in answer to the agent."""
        self.delegated = False
        """Whether these come from a parent agent."""

    def apply(self, event: Event, now: Position) -> None:
        if not isinstance(event, Prompted):
            return
        text = event.text.strip()
        self.delegated = event.delegated
        if not text or text.split(maxsplit=1)[0] in CLIENT_COMMANDS:
            return
        if _is_nudge(text):
            self.reply = text
            return
        self.reply = ""
        text = excerpt(text, MAX_TEXT)
        if self.kept and self.kept[-1]["text"] == text:
            return
        self.count += 1
        self.kept.append(UserRequest(text=text, turn=now.turn))
        if len(self.kept) > RECENT + 1:
            aged = self.kept[-RECENT - 1]
            aged["text"] = excerpt(aged["text"], MAX_EARLIER_TEXT)
            if aged["text"].endswith("?") and ". " not in aged["text"]:
                self.kept.remove(aged)
        del self.kept[1 : -MAX_REQUESTS + 1]


def excerpt(text: str, size: int) -> str:
    """Returns the text on one line or, if it is too long, its start and its end in whole words."""
    text = " ".join(text.split())
    if len(text) <= size:
        return text
    start, end = text[: size - size // END_SHARE - 3], text[-(size // END_SHARE) :]
    return f"{start.rpartition(' ')[0] or start} … {end.partition(' ')[2] or end}"


def _is_nudge(text: str) -> bool:
    words = re.findall(r"[\w']+", text[:MAX_NUDGE].lower().replace("’", "'"))
    return len(text) < MAX_NUDGE and all(word in NUDGES or (word.isdigit() and len(word) == 1) for word in words)
