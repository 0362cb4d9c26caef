"""Takes from output what its carriers added: colours, progress, and the prefixes of task runners and of CI logs."""

import re

HEAD = 60_000
TAIL = 240_000
"""Characters. Compilers put the cause first, and runners sum up at the end."""
LONGEST_LINE = 600
"""What is kept is redacted afterwards, so this leaves room for a secret that starts within the part we keep."""

_PREFIXES = (
    ("Z", r"(?:[^\t\n]*\t[^\t\n]*\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?(?:##\[error\])?"),  # GitHub Actions
    ("] ", r"\[(?!warn\]|error\]|doctest\]|\w+\] ›)[a-z][\w:.-]*\](?: |$)"),  # mise
    (": ", r"[@\w./-]+[: ](?:test|build|lint|type-?check|check)[\w:-]*?(?:: |:$|(?=\$ ))"),  # Turborepo, pnpm, Bun
    (" | ", r"[a-z][\w.-]*[-_]\d +\| "),  # Docker Compose
)


def readable(output: str) -> str:
    """Returns the start and the end of the output without terminal codes, in lines of a bounded length."""
    if len(output) > HEAD + TAIL:
        output = output[:HEAD].rpartition("\n")[0] + "\n" + output[-TAIL:].partition("\n")[2]
    if "\x1b" in output:
        output = re.sub(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))", "", output)
    lines = (line.rstrip().rpartition("\r")[2][:LONGEST_LINE] for line in output.split("\n"))
    return "\n" + "\n".join(lines) + "\n"


def without_prefixes(text: str, *, numbered: bool = False) -> str:
    """Returns the lines as their tools printed them. `numbered` says that `grep -n` has been over them."""
    if numbered:
        text = re.sub(r"(?m)^\d+[:-]", "", text)
    for sign, prefix in _PREFIXES:
        if sign in text:
            text = re.sub(f"(?m)^{prefix}", "", text)
    return text
