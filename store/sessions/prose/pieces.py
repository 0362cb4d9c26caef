"""Turns a prompt or an answer into the pieces that are kept of it: whole sentences, and a note on each paste."""

import re
from typing import Literal

from store.records import TypedDict
from store.sessions.events import Answered
from store.sessions.prose import sentences
from store.sessions.prose.directives import FIRM, Sentence, read_typed
from store.sessions.prose.reading import read_prompt
from store.sessions.prose.shapes import Passage

WISH, STATEMENT, QUESTION, PASTE, CHATTER = 5, 4, 2, 0, -1
"""The values of pieces. A wish or a choice may bind later work, and an earlier question has had its answer."""
LONGEST_SENTENCE = 1500
"""Nobody types this much without a stop. Of a longer sentence only the opening is kept, and marked as cut."""
MAX_PASTED_PROSE = 1200
MAX_PASTED_LINES = 200
MAX_PASTED_LINE = 120
MAX_PASTES = 4
MAX_NOTE = 240
MAX_NUDGE = 100

NUDGES = frozenset(
    "a agreed ahead all alright and approved awesome b c carry continue cool correct d do done "
    "exactly fine finish for from go going good got great hello hey hi it just k keep left let let's "
    "lets lgtm looks makes moving next nice no nope now off ok okay on perfect please pls proceed "
    "rest resume retry right s sense so sounds step sure thank thanks that that's the then this thx "
    "try again up us we were where with work working y ya yea yeah yep yes you yup weiter ja oui sí "
    "si continúa continua continuez sigue да продолжай 继续 好 好的 続けて はい 계속 ".split()
)
"""A prompt of only these words lets the agent go on with what it was asked before."""
CLIENT_COMMANDS = frozenset(
    "/clear /compact /compress /config /context /cost /exit /help /hooks /login /mcp /model /quit /resume /rewind "
    "/stats /status".split()
)
ERRANDS = NUDGES | frozenset(
    "also can changes commit committed create deploy make merge merged open pr push pushed run tests works".split()
)
"""A sentence of only these words asks for something that is soon done, or says that it was."""
VERDICTS = frozenset("yes yeah yep yup sure no nope ja nein oui non sí да нет".split())
_NOUNS = {"output": "pasted code or output", "quotation": "quoted text", "document": "text that seems pasted"}


class Piece(TypedDict):
    kind: Literal["typed", "pasted", "answer", "option", "gap"]
    """The user's sentence; a part of a paste; their answer to a question; the option they chose; what is gone."""
    text: str
    note: str
    """The question that was answered, or what was pasted. It is empty for a paste's further sentences."""
    value: int


GAP = Piece(kind="gap", text="", note="", value=CHATTER)


def size_of(piece: Piece) -> int:
    """Returns about how many characters it takes to show a piece."""
    return len(piece["text"]) + len(piece["note"]) + 12


def is_client_command(prompt: str) -> bool:
    return not prompt.strip() or prompt.split(maxsplit=1)[0] in CLIENT_COMMANDS


def is_nudge(prompt: str) -> bool:
    return _is_made_of(prompt.strip(), NUDGES)


def is_errand(prompt: str) -> bool:
    """Tells whether a prompt only lets the agent go on, or has it commit, push or test what it has done."""
    return _is_made_of(prompt.strip(), ERRANDS)


def prompt_pieces(prompt: str, offer: str) -> list[Piece]:
    """Reads a prompt that follows the agent's message `offer`."""
    pieces: list[Piece] = []
    pastes = 0
    for part in read_prompt(prompt):
        if isinstance(part, Sentence) and len(part.text) <= LONGEST_SENTENCE:
            pieces.append(_typed(part, pieces[-1] if pieces else GAP))
            if _is_introduction(pieces[-2:]):
                pieces[-2:] = [{**pieces[-1], "text": f"{pieces[-2]['text']} {part.text}"}]
        elif isinstance(part, Sentence):
            pieces.append(Piece(kind="typed", text=_clipped(part.text, MAX_NOTE), note="", value=QUESTION))
        elif not pieces or pieces[-1]["kind"] == "typed" or (part.source != "output" and pastes < MAX_PASTES):
            pastes += 1
            pieces += _pasted(part) if pastes <= MAX_PASTES else [GAP]
    if offer and pieces and pieces[0]["kind"] == "typed" and (options := _options(prompt, offer)):
        pieces[0] = {**pieces[0], "value": WISH}
        pieces[1:1] = options
    return pieces


def short_answer(prompt: str, offer: str) -> list[Piece]:
    """Returns a bare choice with the option that it chose, or a bare yes or no with its question."""
    if not offer or not (is_nudge(prompt) or len(prompt.strip()) <= 2):
        return []
    from store.sessions.prose.choices import closing_question, question_offering

    answer, question = " ".join(prompt.split()), closing_question(offer)
    if options := _options(prompt, offer):
        chosen = "; ".join(option["text"] for option in options)
        return [Piece(kind="answer", text=answer, note=f"which chose your option: {chosen}", value=WISH + 1)]
    if question and VERDICTS.intersection(re.findall(r"\w+", answer.lower())[:1]):
        return [Piece(kind="answer", text=answer, note=f"to your question: {question}", value=QUESTION)]
    if len(label := answer.strip("().")) == 1 and (offered := question_offering(label, offer)):
        return [Piece(kind="answer", text=answer, note=f"to your question: {offered}", value=WISH + 1)]
    return []


def answer_pieces(event: Answered) -> list[Piece]:
    """Reads an answer to a question that the agent asked through a tool."""
    note = f"to your question: {_clipped(event.subject, MAX_NOTE)}"
    if event.reason:
        note = f"({_clipped(event.reason, MAX_NOTE // 2)}) {note}"
    pieces = prompt_pieces(event.text, "") if event.is_typed else []
    words = [piece["text"] if piece["kind"] == "typed" else "…" for piece in pieces] or [event.text[:MAX_NOTE]]
    while len(words) > 1 and sum(map(len, words)) > LONGEST_SENTENCE:
        words[-2:] = ["…"]
    return [Piece(kind="answer", text=" ".join(words), note=note, value=WISH + event.is_typed)]


def _options(prompt: str, offer: str) -> list[Piece]:
    from store.sessions.prose.choices import chosen_options

    return [Piece(kind="option", text=option, note="", value=WISH) for option in chosen_options(prompt, offer)]


def _typed(sentence: Sentence, before: Piece) -> Piece:
    text = sentence.text
    if _is_made_of(text, ERRANDS) or (text.startswith("/") and " " not in text):
        value = CHATTER
    elif sentence.strength or sentence.withdraws or sentence.permits or text.startswith("/goal "):
        value = WISH
    else:
        value = QUESTION if text.endswith(("?", "？")) else STATEMENT
    if before["kind"] == "typed" and text != sentences.without_marker(text):
        value = max(value, before["value"])
    return Piece(kind="typed", text=text, note="", value=value)


def _is_introduction(pair: list[Piece]) -> bool:
    """Tells whether the second sentence depends on the first, as an item does on "Never:". The two stay together."""
    if len(pair) < 2 or pair[0]["kind"] != "typed":
        return False
    first, second = (piece["text"] for piece in pair)
    is_listed = ": " in first and second != sentences.without_marker(second)
    return (first.endswith(":") or is_listed) and len(first) + len(second) <= LONGEST_SENTENCE // 2


def _pasted(passage: Passage) -> list[Piece]:
    """Names a paste by its opening. Of prose some more is kept, and first of all the sentences that forbid."""
    lines = [line.strip() for line in passage.text.splitlines() if line.strip(' `"')]
    note = _NOUNS[passage.source] + (f", {len(lines):,} lines" if len(lines) > 1 else "")
    prose = [] if passage.source == "output" else [line.lstrip('>▎ "') for line in lines[:MAX_PASTED_LINES]]
    said = [sentence for line in sentences.lines("\n".join(prose)) for sentence in read_typed(" ".join(line))]
    if not said:
        first = next((line for line in lines if not line.startswith("```")), "")
        return [Piece(kind="pasted", text=_clipped(first, MAX_PASTED_LINE), note=note, value=PASTE)]
    wanted, room = set[int](), MAX_PASTED_PROSE
    for at in sorted(range(len(said)), key=lambda at: (at > 0, said[at].strength < FIRM)):
        if (room := room - len(said[at].text)) < 0 and wanted:
            break
        wanted.add(at)
    pieces = [Piece(kind="pasted", text=_clipped(said[0].text, MAX_NOTE), note=note, value=PASTE)]
    for at, sentence in enumerate(said[1:], 1):
        if at in wanted:
            binds = passage.source == "document" and sentence.strength >= FIRM
            pieces.append(Piece(kind="pasted", text=sentence.text, note="", value=QUESTION + 1 if binds else PASTE))
        elif at - 1 in wanted:
            pieces.append(GAP)
    return pieces


def _clipped(text: str, size: int) -> str:
    start = text[:size].rpartition(" ")[0]
    return text if len(text) <= size else f"{start if len(start) > size // 2 else text[:size]} …"


def _is_made_of(text: str, vocabulary: frozenset[str]) -> bool:
    words = re.findall(r"[\w']+", text[:MAX_NUDGE].lower().replace("’", "'"))
    return len(text) < MAX_NUDGE and all(word in vocabulary or (word.isdigit() and len(word) == 1) for word in words)
