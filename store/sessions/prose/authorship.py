"""Splits a prompt into what the user typed and what they pasted or quoted, by the prompt's structure.

Fences, quotation marks, indentation and the shape of a line mark most pastes. Pasted prose has no marks of its own, so
it is known by the line that introduces it, or by being a document. It ends where the user addresses the agent again.
"""

import re
from itertools import groupby

from store.sessions.prose import sentences
from store.sessions.prose.insertions import without_insertions
from store.sessions.prose.shapes import LONGEST_ASIDE, REPORTING, LineKind, Passage, by_shape, split_lines

DOCUMENT_SIZE = 1500
"""Characters. People type less than this under headings."""
BRIEF_SIZE, BRIEF_ITEMS = 2500, 12
"""Characters and list items. People type less than this without headings."""
SHORTEST_REPORT = 200

_SENT_THIS = (
    r"(?i)\b(?:(?:sent|wrote|forwarded|posted|said|got|received)(?: \w+)? (?:this|the following)(?: \w+)?"
    r"|(?:(?<!\bi )(?<!\bwe )(?<!\byou )(?:sent|wrote|posted|left)|got|received)(?: me| us)? this(?: \w+)?"
    r" (?:on|in|from|via)(?: \S+){1,3})\.?$"
)
_OWN_LIST = (
    r"(?i)\b(?:my|some|few|more) (?:feedback|comments)|\bi (?:said|told|wrote)|\brules?\b"
    r"|^(?:please )?(?:add|update|change|write|make|improve|remove|rename)\b"
)
_GREETING = r"(?i)(?:dear|hi|hello|hey|hallo|hola|bonjour)\b[^.!?]{0,30}[,!]$"
_FAREWELL = r"(?i)(?:(?:\w+ )?regards|sincerely|thanks|cheers|best|\w+ gr[üu](?:ß|ss)e)(?:,.{0,30})?$|[-–—]+ ?\w+$"
_TO_THE_AGENT = (
    r"(?i)(?:^|[.!] )(?:(?:please|ok|so|now|also),? )*(?:(?:can|could) (?:you|we)|let'?s|i think|i'd|thoughts"
    r"|fix|address|investigate|implement|look|check|find|figure|debug|add|update|change|make|write|draft|work out)\b"
    r"|^(?:bitte|kannst du|por favor|puedes|peux-tu|пожалуйста)\b|^(?:请|請|帮我)"
)
_PERSONAL = r"(?i)\b(?:i|we|you|me|my|our|us|please|pls|let'?s|never|always|don'?t|do not|must)\b|\?"
_DESCRIBING = ("The ", "This ", "These ", "When ", "If ", "In ")


def passages(prompt: str) -> list[Passage]:
    """Returns the prompt's parts in order, without what a program inserted."""
    lines = by_shape(split_lines(without_insertions(prompt)))
    blocks = _joined(lines, "\n")
    blocks = [block for block in blocks if block.text.strip()]
    paragraphs = [
        Passage(block.source, part)
        for block in blocks
        for part in (re.split(r"\n\s*\n", block.text) if block.source == "typed" else [block.text])
        if part.strip()
    ]
    return _joined(_with_pasted_prose(_with_document(paragraphs)), "\n\n")


def _joined(parts: list[Passage], between: str) -> list[Passage]:
    groups = groupby(parts, key=lambda part: part.source)
    return [Passage(source, between.join(part.text for part in group).strip("\n")) for source, group in groups]


def _with_document(parts: list[Passage]) -> list[Passage]:
    """Makes one document of all from the first heading on, if that is long or the line before it hands it over."""
    headed = [at for at, part in enumerate(parts) if part.source == "typed" and _is_heading(part.text.lstrip())]
    if not headed:
        return _with_brief(parts)
    start = headed[0]
    is_handed_over = start > 0 and parts[start - 1].text.endswith(":") and parts[start].text.startswith("# ")
    if not is_handed_over and (len(headed) < 2 or sum(len(part.text) for part in parts[start:]) < DOCUMENT_SIZE):
        return _with_brief(parts)
    last = parts[-1]
    is_aside = last.source == "typed" and headed[-1] < len(parts) - 2 and _is_afterword(last.text, is_handed_over)
    end = len(parts) - is_aside
    return [*parts[:start], Passage("document", "\n\n".join(part.text for part in parts[start:end])), *parts[end:]]


def _is_heading(paragraph: str) -> bool:
    return paragraph.startswith("#") and paragraph.lstrip("#").startswith(" ")


def _is_afterword(paragraph: str, is_handed_over: bool) -> bool:
    """Tells whether a document's last paragraph is the user's. A plan that is handed over has orders of its own."""
    is_order = re.match(r"(?i)please|never|always|don't|do not|from now on", paragraph) and not is_handed_over
    return _is_casual(paragraph) or (bool(is_order) and len(paragraph) <= LONGEST_ASIDE)


def _with_brief(parts: list[Passage]) -> list[Passage]:
    """Makes a document of a long text full of lists, as one agent writes for the next. Short ends may be the user's."""
    lines = [line.strip() for part in parts if part.source == "typed" for line in part.text.split("\n")]
    if sum(map(len, lines)) < BRIEF_SIZE or sum(line != sentences.without_marker(line) for line in lines) < BRIEF_ITEMS:
        return parts
    start, tail = (part.source == "typed" and len(part.text) <= LONGEST_ASIDE for part in (parts[0], parts[-1]))
    end = len(parts) - tail
    return [*parts[:start], Passage("document", "\n\n".join(part.text for part in parts[start:end])), *parts[end:]]


def _with_pasted_prose(parts: list[Passage]) -> list[Passage]:
    """Finds the paragraphs that look typed and are somebody else's."""
    found: list[Passage] = []
    pasting: LineKind | None = None
    is_due = False
    for at, (source, text) in enumerate(parts):
        if source != "typed":
            pasting, is_due = None if is_due else pasting, False
            found.append(Passage(source, text))
            continue
        if pasting and not is_due and _is_addressed(text, is_last=at == len(parts) - 1):
            pasting = None
        if not pasting:
            lead, text = _split_at_lead_in(text)
            if lead:
                found.append(Passage("typed", lead))
                pasting = "quotation"
            elif at and re.match(_GREETING, text.partition("\n")[0]):
                pasting = "quotation"
            elif _is_report(text) or _is_amid_output(parts, at):
                pasting = "document"
        is_due = not text
        found += [Passage(pasting or "typed", text)] if text else []
        if pasting and any(re.match(_FAREWELL, line.strip()) for line in text.split("\n")[-2:]):
            pasting = None
    return found


def _split_at_lead_in(paragraph: str) -> tuple[str, str]:
    """Splits a paragraph after a line that announces somebody else's words. The first half is empty if none does."""
    lines = paragraph.split("\n")
    for number, line in enumerate(lines, 1):
        end = line.strip()[-LONGEST_ASIDE:]
        announces = end.endswith((":", "：")) and re.search(REPORTING, end) and not re.search(_OWN_LIST, end)
        if announces or ((" this" in end or " following" in end) and re.search(_SENT_THIS, end)):
            return "\n".join(lines[:number]), "\n".join(lines[number:])
    return "", paragraph


def _is_casual(paragraph: str) -> bool:
    text = paragraph.strip()
    return len(text) <= LONGEST_ASIDE and (text.endswith(("?", "？")) or (text[0].islower() and " " in text))


def _is_addressed(paragraph: str, *, is_last: bool) -> bool:
    """Tells whether the user speaks to the agent again after pasted prose, which a paste does only by accident."""
    return _is_casual(paragraph) or (is_last and bool(re.search(_TO_THE_AGENT, paragraph.strip()[:LONGEST_ASIDE])))


def _is_report(paragraph: str) -> bool:
    """Recognises a reviewer's comment: finished, impersonal prose that describes code and asks for nothing."""
    if len(paragraph) < SHORTEST_REPORT or not paragraph.startswith(_DESCRIBING) or paragraph[-1] not in ".:":
        return False
    return not re.search(_PERSONAL, paragraph) and bool(re.search(r"[a-z][A-Z_]\w|\w\(\)", paragraph))


def _is_amid_output(parts: list[Passage], at: int) -> bool:
    """Tells whether a paragraph is a message within a log, which the user did not break to speak."""
    around = [part for part in (*parts[max(at - 1, 0) : at], *parts[at + 1 : at + 2]) if part.source == "output"]
    is_unfenced = len(around) == 2 and not any("```" in part.text for part in around)
    return is_unfenced and not _is_casual(parts[at].text) and not re.search(_PERSONAL, parts[at].text)
