"""Keeps what the user asked for and answered, sentence by sentence, apart from what they pasted.

When there is too much, whole sentences go, the least valuable first. A mere "go on" is not a request.
"""

from typing import TYPE_CHECKING

from store.records import TypedDict
from store.sessions.events import Answered, Event, Prompted, Replied, Unread
from store.sessions.parts.part import Position, SessionPart

if TYPE_CHECKING:
    from store.sessions.prose.pieces import Piece

MAX_REQUESTS = 120
MAX_CHARACTERS = 12_000
"""The size of all that is kept, which is more than a summary has room for."""
RECENT = 3
"""This many of the latest requests outrank earlier ones of the same value."""
GIST = 240
END_SHARE = 4
"""One part in this many of an excerpt comes from the text's end."""
SHORT, MEDIUM = 160, 500
"""Characters. The shorter a request is, the more surely all of it was typed and meant."""


class UserRequest(TypedDict):
    text: str
    """The first sentences that the user typed. It is empty if they only pasted something."""
    turn: int
    size: int
    """How many characters they typed."""
    pieces: "list[Piece]"
    """What is left of the request, followed by the user's answers to the agent's questions about it."""


class Requests(SessionPart):
    CONCERNS = (Prompted, Answered, Replied, Unread)

    def __init__(self) -> None:
        self.kept: list[UserRequest] = []
        self.count = 0
        self.reply = ""
        """The latest prompt, if it only told the agent to go on."""
        self.delegated = False
        """Whether these come from a parent agent."""
        self.offer = ""
        """The agent's last message, until the user has answered it."""
        self.unread = 0
        """How many bytes of the client's transcript have yet to be read."""
        self.ahead: UserRequest | None = None
        """The last request of that unread part, if it is later than all that are kept."""
        self.is_current = True
        """Whether the latest request is known in spite of that."""

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Replied):
            self.offer = event.text
        elif isinstance(event, Unread):
            self.unread, self.ahead = event.size, _request(event.text, "", now.turn) if event.text else None
            self.is_current = event.is_current
        elif isinstance(event, Answered):
            from store.sessions.prose.pieces import answer_pieces

            self._add_answer(answer_pieces(event), now.turn)
        elif isinstance(event, Prompted):
            self.delegated = event.delegated
            self._prompt(event.text, now.turn)

    def _prompt(self, text: str, turn: int) -> None:
        from store.sessions.prose.pieces import is_client_command, is_nudge, short_answer

        if is_client_command(text):
            return
        offer, self.offer = self.offer, ""
        if answer := short_answer(text, offer):
            self._add_answer(answer, turn)
        elif is_nudge(text):
            self.reply = text.strip()
        elif request := _request(text, offer, turn):
            self.reply, self.ahead = "", None
            if not self.kept or self.kept[-1]["pieces"] != request["pieces"]:
                self.count += 1
                self.kept.append(request)
                self._shrink()

    def _add_answer(self, pieces: "list[Piece]", turn: int) -> None:
        if not self.kept:
            self.count += 1
            self.kept.append(UserRequest(text="", turn=turn, size=0, pieces=[]))
        self.reply = ""
        self.kept[-1]["pieces"] += pieces
        self._shrink()

    def _shrink(self) -> None:
        """Drops the least valuable pieces, with room to spare, so that most prompts need no sorting."""
        from store.sessions.prose.pieces import GAP, size_of

        size = sum(size_of(piece) for request in self.kept for piece in request["pieces"])
        if size <= MAX_CHARACTERS and len(self.kept) <= MAX_REQUESTS:
            return
        wanted: set[tuple[int, int]] = set()
        requests: set[int] = set()
        room = MAX_CHARACTERS * 7 // 8
        for at, place in by_value(self.kept):
            needed = size_of(self.kept[at]["pieces"][place])
            if needed <= room and (at in requests or len(requests) < MAX_REQUESTS * 7 // 8):
                wanted.add((at, place))
                requests.add(at)
                room -= needed
        for at, request in enumerate(self.kept):
            left = [piece if (at, place) in wanted else GAP for place, piece in enumerate(request["pieces"])]
            request["pieces"] = [
                piece for place, piece in enumerate(left) if piece != GAP or left[place - 1 : place] != [GAP]
            ]
        self.kept = [request for at, request in enumerate(self.kept) if at in requests]


def by_value(requests: list[UserRequest]) -> list[tuple[int, int]]:
    """Orders the pieces, as a request's position and a piece's, from the one to keep longest to the first to go.

    The gist of the current request comes first, and then that of the first. A sentence that was said again counts once.
    """
    from store.sessions.prose.pieces import CHATTER, GAP, WISH

    last, ranked, said = len(requests) - 1, [], set()
    for at, request in reversed(list(enumerate(requests))):
        length = (request["size"] > SHORT) + (request["size"] > MEDIUM)
        pieces, used = request["pieces"], 0
        ends = (0, len(pieces) - 1)
        for place in sorted(
            range(len(pieces)), key=lambda n: (pieces[n]["kind"] == "pasted", n > 0, -pieces[n]["value"], n not in ends)
        ):
            piece = pieces[place]
            is_typed = piece["kind"] != "pasted"
            if piece == GAP:
                continue
            is_gist = at in (0, last) and (not used or (is_typed and used + len(piece["text"]) <= GIST))
            used += len(piece["text"])
            value = piece["value"] - length + (last - at < RECENT)
            if is_gist:
                value = WISH + (5 if at == last else 4)
            elif at == last and used <= GIST * (6 if is_typed else 4):
                value = WISH + 3 if is_typed else WISH - 1
            elif (piece["text"], piece["note"]) in said:
                value = CHATTER - 3
            said.add((piece["text"], piece["note"]))
            ranked.append((-value, length, place not in ends and not is_gist, -at, used, at, place))
    return [(at, place) for *_, at, place in sorted(ranked)]


def _request(text: str, offer: str, turn: int) -> UserRequest | None:
    from store.sessions.prose.pieces import prompt_pieces

    pieces = prompt_pieces(text, offer)
    typed = [piece["text"] for piece in pieces if piece["kind"] == "typed"]
    gist = typed[:1]
    while len(gist) < len(typed) and len(" ".join(typed[: len(gist) + 1])) <= GIST:
        gist.append(typed[len(gist)])
    return UserRequest(text=" ".join(gist), turn=turn, size=sum(map(len, typed)), pieces=pieces) if pieces else None


def excerpt(text: str, size: int) -> str:
    """Returns the text on one line or, if it is too long, its start and its end in whole words."""
    text = " ".join(text.split())
    if len(text) <= size:
        return text
    start, end = text[: size - size // END_SHARE - 3], text[-(size // END_SHARE) :]
    return f"{start.rpartition(' ')[0] or start} … {end.partition(' ')[2] or end}"
