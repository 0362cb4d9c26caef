"""Judges each line of a prompt by its marks and its shape: fences, quotation marks, indentation, and output."""

import re
from typing import Literal

from store.records import NamedTuple
from store.sessions.prose import sentences
from store.sessions.prose.insertions import CUT
from store.sessions.prose.output import is_output

LineKind = Literal["typed", "output", "quotation", "document"]
"""The user's own words; code, data or a log; somebody else's prose; a long text that the user may have written."""

LONG_QUOTATION = 100
LONGEST_ASIDE = 400
"""The most characters that a user is taken to type beside a paste."""
REPORTING = (
    r"(?i)\b(?:sa(?:id|ys)|wr(?:ote|ites)|sent|replied|told|claim(?:ed|s)|report(?:ed|s)?|feedback|comments?|e-?mail|letter"
    r"|message|ticket|complaint|quote|pasted?|forward(?:ed|ing)|transcript|suggest(?:s|ed|ion)|got this|shows|prints"
    r"|output|logs?|errors?|warnings?|from (?:a|an|the|our|my) \w+"
    r"|schr(?:ieb|eibt)|geschickt|dice|dijo|escribió|écrit|пишет|написал)\b[^.!?]{0,70}$|说|說|写道|发来|反馈"
)
"""Matches the end of a line that announces somebody else's words."""
_SENT = r"(?i)(?<!\bi )\b(?:sent|wrote|writes|said|says|replied|forwarded|posted)(?: \w+){0,3}$"
_SPEAKER = r"[^\W\d][\w.@-]*(?: [A-Z][\w.]*){0,2}(?: +\[?| — \w+ at )\d\d?:\d\d(?: ?[AP]M)?\]?$"
"""A chat program puts a name and a time above each message."""


class Passage(NamedTuple):
    source: LineKind
    text: str


def split_lines(text: str) -> list[str]:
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
        elif parts := _around_data(line):
            lines += parts
        elif " -> " in line and is_output(line.strip()) and not is_output(aside := line.rpartition(" -> ")[2]):
            lines += [line.removesuffix(f" -> {aside}"), aside] if aside.count(" ") > 2 else [line]
        else:
            lines.append(line)
    return lines


def _around_data(line: str) -> list[str]:
    """Splits a line that has a row or a long run of data without spaces, and prose before or after it."""
    if len(line) > LONGEST_ASIDE:
        found = re.match(r"(.{0,400}?)(?<!\S)([!-~]{300,}?)((?:[A-Z][a-z']+|never|don't)?(?: .*)?)$", line)
    else:
        found = (
            re.match(r"()((?:[\w.:@/-]*,){3,}[\w.:@/-]*?) ?([A-Z][a-z']+ .*)", line) if line.count(",") > 2 else None
        )
    return [part.strip() for part in found.groups() if part.strip()] if found else []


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
    if line.count('"') + 2 * line.count("“") != 2 or not (found := re.search(r'(?<!\S)["“][^"“”]{20,}["”]', line)):
        return ""
    lead, quotation = line[: found.start()].rstrip(), found[0]
    is_reported = lead.endswith(":") and re.search(REPORTING, lead[-LONGEST_ASIDE:])
    is_long = len(quotation) > LONG_QUOTATION and ". " in quotation
    return quotation if (is_reported or is_long) and not (lead and is_output(lead.lstrip())) else ""


def _starts_paste(lead: str, rest: str) -> bool:
    if lead.count('"') % 2 or lead.count("`") % 2 or rest[0] in '"“':
        return False
    is_prose = (rest.lstrip()[0].isupper() and len(rest) > LONG_QUOTATION) or re.search(_SENT, lead)
    return is_output(rest.strip()) or bool(is_prose and re.search(REPORTING, lead[-LONGEST_ASIDE:]))


def by_shape(lines: list[str]) -> list[Passage]:
    """Judges each line by itself and by the fence or quotation that it stands in."""
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    found: list[Passage] = []
    closer, in_list = "", False
    for number, line in enumerate(lines):
        bare = line.strip()
        source: LineKind = "typed"
        if closer:
            source, closer = found[-1].source, "" if closer in bare else closer
        elif not bare:
            source = found[-1].source if found else source
        elif fence := next((mark for mark in ("```", '"""', "~~~") if bare.count(mark) % 2), ""):
            lead, _, rest = bare.partition(fence)
            found += [Passage("typed", lead)] if lead and not is_output(lead.strip()) else []
            source, closer, line = "quotation" if fence == '"""' else "output", fence, fence + rest
        elif (
            bare[0] in '"“'
            and _is_open(bare)
            and any(later.endswith(('"', "”")) for later in lines[number + 1 : number + 60])
        ):
            source, closer = "quotation", '"' if bare[0] == '"' else "”"
        elif _is_quoted(bare, lines, number):
            source = "quotation"
        elif bare == CUT or is_output(_unlisted(bare)) or _belongs_to_output(lines, number):
            source = "output"
        elif line[margin:].startswith(("  ", "\t")) and not in_list and bare == sentences.without_marker(bare):
            source = "output" if found and found[-1].source == "output" else "quotation"
        elif line[margin:].startswith("  ") and found and found[-1].source != "typed":
            source = found[-1].source
        if bare and not line[margin:].startswith((" ", "\t")):
            in_list = source == "typed" and bare != sentences.without_marker(bare)
        found.append(Passage(source, line))
    return _without_islands(found)


def _is_quoted(line: str, lines: list[str], number: int) -> bool:
    """Tells whether the line is marked as a quotation, or is a chat message or its heading."""
    is_enclosed = line[0] in '"“' and line[-1] in '"”' and len(lines) > 1 and line.count('"') < 3
    return line[0] in ">▎" or is_enclosed or _is_speaker(line) or (number > 0 and _is_speaker(lines[number - 1]))


def _is_speaker(line: str) -> bool:
    return ":" in line[-8:] and line[-1] != ":" and re.match(_SPEAKER, line) is not None


def _belongs_to_output(lines: list[str], number: int) -> bool:
    """Recognises by its neighbours a short row of a table, and the path under which a linter lists problems."""
    line, below = lines[number].strip(), "".join(lines[number + 1 : number + 2])
    if " " in line or not line.isascii():
        return False
    if "/" in line[1:] and below.startswith(" ") and below.strip():
        return is_output(below.strip())
    beside = (below, lines[number - 1] if number else "")
    return any(0 < line.count(mark) == other.count(mark) for mark in ",;" for other in beside if " " not in other)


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
