"""Takes a model's Markdown message apart into whole sentences, and picks those that conclude something.

No word is changed. Only markup goes, and a sentence is never shown without the heading and the line that it is under.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from store.records import NamedTuple

GAP = "[…]"
"""Stands where something was left out."""
SHORT_OPENING = 25
"""A shorter first sentence, such as "Done.", says little without the next."""
MAX_CAPTION = 60

_ITEM = r"(?:[-*+•]|(\d{1,2}[.)]|[A-Z][.)]))\s+"
_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\.\.)(?<!^\d\.)(?<!^\d\d\.)(?<!^[A-Z]\.) +|(?<=[。！？]) *"
_NARRATION = (
    r"(?:(?:now|next|first|then|so|ok|okay|also|finally|good|great|perfect|actually|wait)\b[-—,.!: ]*)*"
    r"(?:let me|let's|i'll|i will|i'm going to|i am going to|i'm (?:now |also |first |still )?(?!see|gett)\w+ing"
    r"|i (?:also |now )?(?:need|want) to|we'll|time to)\b"
    r"|(?:fix|step|task) \d+: (?:add|update|extract|rewrite|remove|create|move|make|run|write|use|replace)\b"
    r"|now (?:add|update|run|check|fix|create|remove|write|verify|commit|build|for|the (?!.*\b(?:is|are)\b))"
)
_PLEASANTRY = (
    r"(?:(?:you're|you are) (?:absolutely )?right|good(?: (?:catch|point|question|idea|call))?|great|perfect|excellent"
    r"|ok|okay|understood|got it|i see(?: (?:it|the \w+))?(?: now)?|found (?:it|the \w+)|interesting"
    r"|(?:now i|i now) (?:have|see|understand) [\w ]{0,60})[.!]*$"
)
_OPEN_WORK = (
    r"\b(?:remain\w*|next steps?|not yet|yet to|still (?:need|fail|open|to|miss|ha)\w*|to-?do|follow-?ups?|pending"
    r"|blocked|blocker|deferred|left to|outstanding|unresolved|uncommitted|caveats?|open (?:questions?|issues?|items?)"
    r"|(?:did|could|have|has|was|were)(?: not|n't)|not (?:run|done|fixed|tested|pushed|committed)|recommend\w*)\b"
)
_REASON = (
    r"\b(?:because|root cause|caused by|the (?:bug|issue|problem|cause|fix|reason) (?:is|was)|turns out|instead of"
    r"|rather than|only works?|must|has to|have to|had to|pre-?existing|findings?|verdict|conclusion)\b"
)
_PROGRESS = (
    r"\b(?:is|are|still|now|keep)(?: (?:still|now|actively|likely))? "
    r"(?:runn|wait|pass|continu|progress|updat|monitor|work|finish|build|rebuild|iterat|edit|apply|install)ing\b"
    r"|\b(?:passed|green|underway|no failures|(?:is|are) (?:clean|loaded|spawned)|completed)\b"
    r"|^(?:continuing|waiting|running|rerunning)\b"
)
_SETBACK = r"\b(?:but|only|except|however|unless|without|when|after)\b|\bfail(?:s|ed|ing)\b"
_CHANGE_LIST = r"\b(?:changes|changed|files (?:modified|created|touched)|what (?:i did|was done))\b"


class Rank(IntEnum):
    """The order in which a message's sentences get room."""

    OPENING = 0
    OPEN_WORK = 1
    NUMBERED = 2
    """The user answers with an item's number, so the start of each is needed."""
    REASON = 3
    LEADING = 4
    FOLLOWING = 5
    CHANGE_LIST = 6
    """The list of edited files already says this."""
    CONTEXT = 7
    """A heading or narration, which is shown only for the sake of what is under it."""


class RankedSentence(NamedTuple):
    text: str
    rank: Rank
    needs: tuple[int, ...]
    """The positions of the sentences without which it could be misread."""


class Line(NamedTuple):
    text: str
    level: int
    """Its depth: a heading's is from 1 to 6, that of a paragraph is `PARAGRAPH`, and list items lie deeper."""
    is_numbered: bool = False
    is_header: bool = False
    """Whether it is the row that names a table's columns."""


CAPTION, PARAGRAPH, ITEM = 7, 8, 9


def fitted(sentences: Sequence[RankedSentence], size: int) -> str:
    """Joins in order the worthiest sentences that fit in about `size` characters, and marks what is left out."""
    chosen: set[int] = set()
    for position in sorted(range(len(sentences)), key=lambda at: sentences[at].rank):
        added = {position, *sentences[position].needs} - chosen
        cost = sum(len(sentences[at].text) + 1 for at in added) + len(GAP) * (min(added, default=0) - 1 not in chosen)
        if added and sentences[position].rank < Rank.CONTEXT and cost <= size:
            chosen |= added
            size -= cost
    pieces: list[str] = []
    for position, sentence in enumerate(sentences):
        is_loss = sentence.rank < Rank.CONTEXT or sentence.text == GAP
        piece = sentence.text if position in chosen else GAP * is_loss
        if pieces and piece and not piece.startswith(("•", "|", GAP)) and _is_unended(pieces[-1]):
            pieces[-1] += ";"
        if piece and not (piece == GAP and pieces[-1:] == [GAP]):
            pieces.append(piece)
    return " ".join(pieces) if chosen else ""


def sentences_of(message: str) -> list[RankedSentence]:
    """Splits a message into ranked sentences."""
    found: list[RankedSentence] = []
    above: list[tuple[int, tuple[int, ...]]] = []
    opening = 0
    for line in lines_of(message):
        above = [(level, positions) for level, positions in above if level < line.level]
        context = tuple(position for _, positions in above for position in positions)
        under = _lowered(" ".join(found[position].text for position in context[-1:]))
        first = len(found)
        for text in split_sentences(line.text):
            rank = _rank(text, line, under, is_first=len(found) == first)
            if rank < Rank.CONTEXT and opening < SHORT_OPENING and not is_narration(text):
                rank, opening = Rank.OPENING, opening + len(text)
            start = (first,) if len(found) > first and found[first].rank < Rank.CONTEXT else ()
            found.append(RankedSentence(text, rank, (*context, *start)))
        if len(found) > first and (line.level != PARAGRAPH or line.text.endswith((":", "："))):
            above.append((line.level, (len(found) - 1 if line.level == PARAGRAPH else first,)))
    # gemini-cli's answer begins with all that the agent announced during the turn.
    announced = next((at for at, sentence in enumerate(found) if sentence.rank == Rank.OPENING), 0)
    return [each._replace(rank=Rank.CONTEXT) for each in found[:announced]] + found[announced:]


def split_sentences(line: str) -> list[str]:
    """Splits a line at the ends of its sentences, but not inside code or brackets."""
    found: list[str] = []
    for piece in filter(None, re.split(_END, line)):
        if found and (found[-1].count("`") % 2 or found[-1].count("(") > found[-1].count(")")):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def is_narration(sentence: str) -> bool:
    """Tells whether a sentence only announces the agent's next move."""
    return re.match(_NARRATION, _lowered(sentence)) is not None


def reports_progress(sentence: str) -> bool:
    """Tells whether a sentence only says that work goes on or went well, which is soon out of date."""
    words = _lowered(sentence)
    return re.search(_PROGRESS, words) is not None and not (re.search(_SETBACK, words) or gives_reason(sentence))


def gives_reason(sentence: str) -> bool:
    """Tells whether a sentence says why something is so."""
    return re.search(_REASON, _lowered(sentence)) is not None


def lines_of(message: str) -> Iterator[Line]:
    """Yields the lines without their markup. A table's rows and a code block's lines count as list items."""
    in_code, table_rows = False, 0
    for raw in message.splitlines():
        line, depth = raw.strip(), ITEM + len(raw) - len(raw.lstrip())
        table_rows = table_rows + 1 if line.startswith("|") and not in_code else 0
        if line.startswith("```") and line.count("```") == 1:
            in_code = not in_code
        elif line == GAP:
            yield Line(GAP, depth)
        elif not any(map(str.isalnum, line)) or (line.startswith("::") and line.endswith("}")):
            continue  # A rule, or a directive to the client's own display.
        elif in_code:
            yield Line(line if "`" in line else f"`{line}`", depth + 1)
        elif table_rows:
            cells = [_unmarked(cell) for cell in line.strip("|").split("|")]
            yield Line(
                f"| {' | '.join(cells)} |", ITEM + (table_rows > 1), cells[0].lstrip("#").isdecimal(), table_rows == 1
            )
        else:
            yield _prose_line(line.removeprefix(">").strip(), depth)


def _is_unended(text: str) -> bool:
    """Tells a line that only its line break ended, and that would run into the next."""
    return text[-1].isalnum() or text[-1] in "`)"


def _prose_line(line: str, depth: int) -> Line:
    title = line.lstrip("#")
    is_caption = line.startswith("**") and line.rstrip(":").endswith("**") and line.count("**") == 2
    words = _unmarked(title if title.startswith(" ") else line)
    item = re.match(_ITEM, words)
    if title.startswith(" ") or (
        is_caption and (item or (len(words) <= MAX_CAPTION and not words.endswith((".", "!", "?"))))
    ):
        level = CAPTION if is_caption else min(len(line) - len(title), CAPTION - 1)
        return Line(words if words.endswith((":", "：", ".", "?")) else f"{words}:", level, bool(item and item[1]))
    if item:
        return Line(words if item[1] else f"• {words[item.end() :]}", depth, bool(item[1]))
    return Line(words, depth if depth > ITEM else PARAGRAPH)


def _unmarked(text: str) -> str:
    """Removes bold marks, and the targets of links whose labels already name a file or give a number."""
    if "](" in text:
        text = re.sub(r"\[([^\[\]]{1,200})\]\(([^()]{1,400})\)", _link, text)
    parts = text.split("`")
    parts[::2] = [re.sub(r"(?<![/*])\*\*(?![/*])", "", part) if "**" in part else part for part in parts[::2]]
    return " ".join("`".join(parts).split())


def _link(link: re.Match[str]) -> str:
    label, target = link.groups()
    is_code = link.string[: link.start()].count("`") % 2 == 1
    return link[0] if is_code or (target.startswith("http") and target.rpartition("/")[2] not in label) else label


def _rank(text: str, line: Line, under: str, *, is_first: bool) -> Rank:
    words = _lowered(text)
    if line.is_numbered and is_first and not re.search(_CHANGE_LIST, under):
        return Rank.OPEN_WORK if re.search(_OPEN_WORK, under) else Rank.NUMBERED
    is_lead_in = line.level == PARAGRAPH and text.endswith((":", "：")) and len(text) < MAX_CAPTION
    if (
        text == GAP
        or line.is_header
        or (line.level < PARAGRAPH and is_first)
        or is_lead_in
        or re.match(_PLEASANTRY, words)
    ):
        return Rank.CONTEXT
    if words.startswith(("let me ", "now let")):
        return Rank.CONTEXT
    if text.endswith(("?", "？")) or re.search(_OPEN_WORK, words) or (is_first and re.search(_OPEN_WORK, under)):
        return Rank.OPEN_WORK
    if re.search(_REASON, words) or (is_first and re.search(_REASON, under)):
        return Rank.REASON
    if re.search(_CHANGE_LIST, under) or is_narration(text):
        return Rank.CHANGE_LIST
    return Rank.LEADING if is_first else Rank.FOLLOWING


def _lowered(text: str) -> str:
    return text.lower().replace("’", "'")
