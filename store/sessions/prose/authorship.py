"""Splits a prompt into what the user typed and what they pasted or quoted, by the prompt's structure.

Fences, quotation marks, indentation and the shape of a line mark most pastes. Pasted prose has no marks of its own, so
it is known by the line that introduces it, or by being a document. It ends where the user addresses the agent again.
"""

import re
from itertools import groupby
from typing import Literal

from store.records import NamedTuple
from store.sessions.prose import sentences
from store.sessions.prose.insertions import CUT, without_insertions
from store.sessions.prose.output import is_output

Source = Literal["typed", "output", "quotation", "document"]
"""The user's own words; code, data or a log; somebody else's prose; a long text that the user may have written."""

DOCUMENT_SIZE = 1500
"""Characters. People type less than this under headings."""
BRIEF_SIZE, BRIEF_ITEMS = 2500, 12
"""Characters and list items. People type less than this without headings."""
LONG_QUOTATION = 100
LONGEST_ASIDE = 400
SHORTEST_REPORT = 200

_REPORTING = (
    r"(?i)\b(?:sa(?:id|ys)|wr(?:ote|ites)|sent|replied|told|claim(?:ed|s)|report(?:ed|s)?|feedback|comments?|e-?mail|letter"
    r"|message|ticket|complaint|quote|pasted?|forward(?:ed|ing)|transcript|suggest(?:s|ed|ion)|got this|shows|prints"
    r"|output|logs?|errors?|warnings?|from (?:a|an|the|our|my) \w+"
    r"|schr(?:ieb|eibt)|geschickt|dice|dijo|escribió|écrit|пишет|написал)\b[^.!?]{0,70}$|说|說|写道|发来|反馈"
)
_SENT_THIS = r"(?i)\b(?:sent|wrote|forwarded|posted|said|got|received)(?: \w+)? (?:this|the following)(?: \w+)?\.?$"
_SENT = r"(?i)(?<!\bi )\b(?:sent|wrote|writes|said|says|replied|forwarded|posted)(?: \w+){0,3}$"
_OWN_LIST = (
    r"(?i)\b(?:my|some|few|more) (?:feedback|comments)|\bi (?:said|told|wrote)|\brules?\b"
    r"|^(?:please )?(?:add|update|change|write|make|improve|remove|rename)\b"
)
_GREETING = r"(?i)(?:dear|hi|hello|hey|hallo|hola|bonjour)\b[^.!?]{0,30}[,!]$"
_FAREWELL = r"(?i)(?:(?:\w+ )?regards|sincerely|thanks|cheers|best|\w+ gr[üu](?:ß|ss)e)(?:,.{0,30})?$|[-–—]+ ?\w+$"
_TO_THE_AGENT = (
    r"(?i)(?:^|[.!] )(?:(?:please|ok|so|now|also),? )*(?:(?:can|could) (?:you|we)|let'?s|i think|i'd|thoughts"
    r"|fix|address|investigate|implement|look|check|find|figure|debug|add|update|change|make|write|draft|work out)\b"
)
_PERSONAL = r"(?i)\b(?:i|we|you|me|my|our|us|please|pls|let'?s|never|always|don'?t|do not|must)\b|\?"
_DESCRIBING = ("The ", "This ", "These ", "When ", "If ", "In ")


class Passage(NamedTuple):
    source: Source
    text: str


def passages(prompt: str) -> list[Passage]:
    """Returns the prompt's parts in order, without what a program inserted."""
    lines = _by_shape(_lines(without_insertions(prompt)))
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


def _lines(text: str) -> list[str]:
    """Splits the text into lines, and gives a paste that starts or ends in the middle of a line its own."""
    if f" {CUT} " in text:  # Earlier versions cut between any two words, so the sentences there are not whole.
        text = re.sub(r"(?s)^(.*[\n.!?。])?[^\n]*? \[…\] [^\n.!?。]*[.!?。]?", rf"\1\n{CUT}\n", text, count=1)
    lines: list[str] = []
    for line in _unwrapped(text.split("\n")):
        line = line.rstrip().removesuffix("\\")
        lead, colon, rest = line.partition(": ")
        if quotation := _long_quotation(line):
            lines += filter(None, (part.strip() for part in line.partition(quotation)))
        elif (
            colon and rest.strip() and " " in lead and not is_output(lead.strip() or "{") and _starts_paste(lead, rest)
        ):
            lines += [f"{lead}:", rest]
        elif len(line) > LONGEST_ASIDE and (data := re.match(r"(.{0,400}?)(?<!\S)([!-~]{300,})(.*)", line)):
            lines += filter(None, (part.strip() for part in data.groups()))
        elif " -> " in line and is_output(line.strip()) and not is_output(aside := line.rpartition(" -> ")[2]):
            lines += [line.removesuffix(f" -> {aside}"), aside] if aside.count(" ") > 2 else [line]
        else:
            lines.append(line)
    return lines


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins a sentence that a terminal wrapped with a hanging indent, which shows that it was copied from the screen.

    If it follows an exclamation or a question on its line, it is what the user exclaims at, and becomes a quotation.
    """
    found: list[str] = []
    for line in lines:
        above, rest = found[-1].rstrip() if found else "", line.strip()
        is_broken = len(above) >= sentences.WRAPPED_LINE and above[-1] not in ".!?:" and not above.startswith(" ")
        if not (is_broken and line.startswith("  ") and rest[:1].islower()) or is_output(above) or is_output(rest):
            found.append(line)
        elif outburst := re.match(r"(.*[?!]) (.+)", above):
            found[-1:] = [outburst[1], f"> {outburst[2]} {rest}"]
        else:
            found[-1] = f"{above} {rest}"
    return found


def _long_quotation(line: str) -> str:
    """Returns the quotation in a line that is a text of its own, and not just some words of the user's sentence."""
    if line.count('"') > 2 or not (found := re.search(r'(?<!\S)["“][^"“”]{20,}["”]', line)):
        return ""
    lead, quotation = line[: found.start()].rstrip(), found[0]
    is_reported = lead.endswith(":") and re.search(_REPORTING, lead[-LONGEST_ASIDE:])
    is_long = len(quotation) > LONG_QUOTATION and ". " in quotation
    return quotation if (is_reported or is_long) and not (lead and is_output(lead.lstrip())) else ""


def _starts_paste(lead: str, rest: str) -> bool:
    if lead.count('"') % 2 or lead.count("`") % 2 or rest[0] in '"“':
        return False
    is_prose = (rest.lstrip()[0].isupper() and len(rest) > LONG_QUOTATION) or re.search(_SENT, lead)
    return is_output(rest.strip()) or bool(is_prose and re.search(_REPORTING, lead[-LONGEST_ASIDE:]))


def _by_shape(lines: list[str]) -> list[Passage]:
    """Judges each line by itself and by the fence or quotation that it stands in."""
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    found: list[Passage] = []
    closer, in_list = "", False
    for number, line in enumerate(lines):
        bare = line.strip()
        source: Source = "typed"
        if closer:
            source, closer = found[-1].source, "" if closer in bare else closer
        elif not bare:
            source = found[-1].source if found else source
        elif fence := next((mark for mark in ("```", '"""', "~~~") if bare.count(mark) % 2), ""):
            lead, _, rest = bare.partition(fence)
            found += [Passage("typed", lead)] if lead and not is_output(lead.strip()) else []
            source, closer, line = "quotation" if fence == '"""' else "output", fence, fence + rest
        elif (
            bare[0] in '"“' and _is_open(bare) and any(later.endswith(('"', "”")) for later in lines[number + 1 :][:60])
        ):
            source, closer = "quotation", '"' if bare[0] == '"' else "”"
        elif bare[0] in ">▎" or (bare[0] in '"“' and bare[-1] in '"”' and len(lines) > 1 and bare.count('"') < 3):
            source = "quotation"
        elif bare == CUT or is_output(_unlisted(bare)):
            source = "output"
        elif line[margin:].startswith(("  ", "\t")) and not in_list and bare == sentences.without_marker(bare):
            source = "output" if found and found[-1].source == "output" else "quotation"
        elif line[margin:].startswith("  ") and found and found[-1].source != "typed":
            source = found[-1].source
        if bare and not line[margin:].startswith((" ", "\t")):
            in_list = source == "typed" and bare != sentences.without_marker(bare)
        found.append(Passage(source, line))
    return _without_islands(found)


def _unlisted(line: str) -> str:
    """Returns a list item's words. A bracket there is a checkbox or a link, and not a log's label."""
    item = sentences.without_marker(line)
    return line if item == line else item.lstrip("[") or line


def _is_open(line: str) -> bool:
    return line.count('"') == 1 or line.count("“") > line.count("”")


def _without_islands(lines: list[Passage]) -> list[Passage]:
    """Counts as output the lines of prose that have output above and below them, with no empty line between."""
    start = None
    for number, line in enumerate(lines):
        if not line.text.strip():
            start = None
        elif line.source == "output" and "```" not in line.text:
            for between in range(number if start is None else start + 1, number):
                lines[between] = Passage("output", lines[between].text)
            start = number
        elif "```" in line.text:
            start = None
    return lines


def _with_document(parts: list[Passage]) -> list[Passage]:
    """Makes one document of all from the first heading on, if that is long or the line before it hands it over."""
    headed = [at for at, part in enumerate(parts) if part.source == "typed" and re.match(r"\s*#{1,4} \S", part.text)]
    if not headed:
        return _with_brief(parts)
    start = headed[0]
    is_handed_over = start > 0 and parts[start - 1].text.endswith(":") and parts[start].text.startswith("# ")
    if not is_handed_over and (len(headed) < 2 or sum(len(part.text) for part in parts[start:]) < DOCUMENT_SIZE):
        return _with_brief(parts)
    last = parts[-1]
    is_aside = last.source == "typed" and headed[-1] < len(parts) - 2 and _is_casual(last.text)
    end = len(parts) - is_aside
    return [*parts[:start], Passage("document", "\n\n".join(part.text for part in parts[start:end])), *parts[end:]]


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
    pasting: Source | None = None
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
        announces = end.endswith((":", "：")) and re.search(_REPORTING, end) and not re.search(_OWN_LIST, end)
        if announces or (end.lower().rstrip(".").endswith(("this", "following")) and re.search(_SENT_THIS, end)):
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
