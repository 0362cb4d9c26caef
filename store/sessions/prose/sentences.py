"""Finds the sentences that somebody wrote in a prompt or a reply, leaving out code and pasted output."""

import re

MAX_TEXT = 60_000
"""The most characters that are read. A longer prompt is mostly a pasted file, so its middle is skipped."""
MIN_LETTER_SHARE = 0.6
WRAPPED_LINE = 60
"""A line this long that stops in mid-sentence was wrapped, not ended."""
LONGEST_QUOTATION = 2000
"""A quotation mark that stays open for longer than this was a stray one."""

COMMON_WORDS = frozenset(
    "about actually add after again all allowed also always and any anymore anything are avoid because been before but "
    "can cannot change code could did does doesn't don't dont each edit ever every file fine fix for forget from get "
    "going has have here how instead into it's its just keep let let's like make may modify more must need never new "
    "not now okay once one only other our out please rule run said should some still sure test than that that's the "
    "their them then there these they thing this those too touch use want was were what when where which while who "
    "why will with without work would yes you your".split()
)
"""Words that say nothing of what a sentence is about."""

_MARKER = r"^(?:[-*•+]|\d{1,2}[.)]|[A-Za-z]\))\s+"
_ENDING = r"[.!?](?=\s)|[。！？]+"
_NOT_ENDINGS = ("e.g.", "i.e.", "vs.", "...", "z.B.", " cf.", " eg.", " ie.")
_PASTED_STARTS = (*">$#|{}[]<⎿⏺❯✓│", "//", "/*", "===", "---", "+ ", "@@", 'File "')
_PASTED_PLACE = r":\d+:"
"""A time in a log, or a line number in a compiler's message."""


def lines(text: str) -> list[list[str]]:
    """Returns the sentences of each line of prose, word for word. A list item keeps its marker."""
    if len(text) > MAX_TEXT:
        text = f"{text[: MAX_TEXT // 2]}\n\n{text[-MAX_TEXT // 2 :]}"
    found: list[str] = []
    in_code = wrapped = False
    for line in map(str.strip, text.splitlines()):
        in_code ^= line.count("```") % 2 == 1
        if line.startswith("#") and not in_code and line.lstrip("#").startswith(" "):
            line = line.lstrip("# ").rstrip(":") + ":"
        if in_code or not _is_prose(line):
            wrapped = False
            continue
        if wrapped and line[0].islower() and line == without_marker(line):
            found[-1] += f" {line}"
        else:
            found.append(line)
        wrapped = len(line) >= WRAPPED_LINE and line[-1] not in ".!?:"
    return [_sentences(line) for line in found]


def typed_lines(text: str) -> list[list[str]]:
    """Returns the sentences of each line of a text that is known to be prose, leaving nothing out."""
    found: list[str] = []
    runs_on = False
    for line in map(str.strip, text.splitlines()):
        if runs_on and line[:1].islower() and line == without_marker(line):
            found[-1] += f" {line}"
        elif line:
            found.append(line)
        runs_on = (len(line) >= WRAPPED_LINE and line[-1] not in ".!?:") or line.endswith((",", " not", " never"))
    return [_sentences(line) for line in found]


def without_marker(sentence: str) -> str:
    return sentence if sentence[:2].isalpha() else re.sub(_MARKER, "", sentence)


def topics(sentence: str) -> set[str]:
    """Returns the stems of the words that say what the sentence is about."""
    words = re.findall(r"[^\W\d][\w']{2,}", sentence.lower().replace("’", "'"))
    stems = (word.removesuffix("ing").removesuffix("s")[:7] for word in words if word not in COMMON_WORDS)
    return {stem for stem in stems if stem not in COMMON_WORDS}


def _is_prose(line: str) -> bool:
    if not line or "```" in line or line.startswith(_PASTED_STARTS) or line[-1] in "{}":
        return False
    if line.count(":") > 1 and re.search(_PASTED_PLACE, line):
        return False
    return sum(map(str.isalpha, line)) + line.count(" ") >= MIN_LETTER_SHARE * len(line) or not line.isascii()


def _sentences(line: str) -> list[str]:
    """Splits a line at the ends of its sentences, but never inside a code span or a quotation."""
    found, start = [], 0
    is_quoting = line.count('"') % 2 == 0
    for end in re.compile(_ENDING).finditer(line, len(line) - len(without_marker(line))):
        sentence = line[start : end.end()].strip()
        is_open = sentence.count("`") % 2 or (is_quoting and sentence.count('"') % 2)
        is_open = is_open or sentence.count("“") > sentence.count("”")
        if len(sentence) > LONGEST_QUOTATION or not (is_open or sentence.endswith(_NOT_ENDINGS)):
            found.append(sentence)
            start = end.end()
    return [" ".join(sentence.split()) for sentence in (*found, line[start:]) if sentence.strip()]
