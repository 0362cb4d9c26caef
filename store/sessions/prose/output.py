"""Tells a line of code, data or a program's output from a line of prose, by its shape and in any language."""

import re

MIN_LETTER_SHARE = 0.62
LONGEST_WORD = 120

_STARTS = (*"$|{}⎿⏺●❯➜✓✔✗✘⨯│┌└├─╭╰^", "//", "/*", "==", "--- ", "+++", "@@", 'File "', "<", "diff --git", "Traceback (")
_SHAPES = (
    r"\S:\d+:(?:\d|\s)|^\d+:\d+\s|\d\d:\d\d:\d\d"  # A compiler's place, a linter's place, a time in a log.
    r"|^(?:[\w.]*(?:Error|Exception|Warning)|error|warning|fatal|panic|remote|hint|npm \w+)(?:\[\w+\]| TS\d+)?[:!] "
    r"|^(?:FAIL|PASS|ERROR|WARN|INFO|DEBUG)[A-Z]*(?:\s|:|$)|^E {2,}|^at \S+ \(|^\[[\w:./-]+\] "
    r"|\S {3,}\S.* {2,}\S|\w\t+\w"  # Columns.
    r"""|^[\w.\[\]]+ ?[:+]?= ?\S+$|^"[\w-]+": |\w\(.*\)[;:]$|^\w+@[\w.-]+[: ]\S+ ?[%$#] """
)


def is_output(line: str) -> bool:
    """Judges one line, without the space around it."""
    if line.startswith(_STARTS) or line[-1] in "{}" or re.search(_SHAPES, line[:400]):
        return True
    if line[0] in "/@" or not any(map(str.isalnum, line)) or len(line) < 12:
        return False  # A slash command, a mention, an emoji or a short answer.
    words = [word for word in re.sub(r"`[^`]*`", "code", line).split() if "://" not in word]
    if sum(word.isalpha() for word in words) >= 3 and max(map(len, words)) <= LONGEST_WORD:
        return sum(word.strip(".,:;!?()'\"*").isalpha() for word in words) < len(words) / 4
    rest = "".join(words)
    letters = sum(letter.isalpha() or not letter.isascii() for letter in rest)
    is_row = len(words) == 1 and rest.count(",") > 1 and rest.isascii()
    return is_row or letters < MIN_LETTER_SHARE * len(rest) or (len(rest) > LONGEST_WORD and rest.isascii())
