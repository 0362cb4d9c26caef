"""Recognises that the agent is finishing, and words what its change has left undone for it and for the user."""

import re
from collections.abc import Sequence

from hints.findings import Finding, finding_lines
from hints.quoting import plain
from hints.wording import counted
from store.sessions.commands.invocation import runs_tests, steps
from store.sessions.events import Event, Occasion, Planned, Ran
from store.sessions.session import Session

TEST_KINDS = ("untested", "failing")
"""The kinds of finding that are about running tests, and not about a place to change."""
GUESSES = ("untested", "companion")
"""The kinds that point at nothing wrong. They are for the agent, and do not spoil a clean finish."""
MAX_REASONS = 12
"""The most reasons that a continued turn lists. The rest are counted."""
NOTICE_REASON = 100
LAST_LINE = "Mend what is broken, or tell the user why it stays. This is said only once."

_QUESTION = r"[?؟][*_\"'”’)\]]*(?:\s|$)|？"
_REQUEST = (
    r"\b(?:let me know|tell me) (?:which|whether|how|what|when)\b|\bplease (?:confirm|choose|pick|provide|advise)\b"
    r"|\b(?:waiting for|awaiting|i need) your\b"
)
_LIST_ITEM = r"\s*(?:[-*•|]|\**(?:\d+|[A-Za-z]|Option \w+)[.):])"
_CLOSING_CHARACTERS = 200
"""A last paragraph this short may only round off the question before it."""


def finishing_sign(session: Session, events: Sequence[Event]) -> Occasion | None:
    """Tells whether a tool call shows that the agent takes its change for complete, and how."""
    for event in events:
        if isinstance(event, Ran) and _commits(event.command):
            return "commit"
        if isinstance(event, Ran) and runs_tests(event.command):
            return "tests"
        if isinstance(event, Planned) and session.todos.items and not session.todos.open():
            return "plan"
    return None


def asks_the_user(answer: str) -> bool:
    """Tells whether the agent's last message ends by asking something, perhaps followed by the options."""
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`|https?://\S+", "code", answer)
    paragraphs = [paragraph for paragraph in re.split(r"\n\s*\n", prose.strip()) if paragraph.strip()]
    ending = []
    for position, paragraph in enumerate(reversed(paragraphs)):
        ending.append(paragraph)
        is_closing = position == 0 and len(paragraph) < _CLOSING_CHARACTERS
        if not is_closing and not re.match(_LIST_ITEM, paragraph):
            break
    return re.search(f"{_QUESTION}|{_REQUEST}", "\n".join(ending), re.IGNORECASE) is not None


def continuation(sure: Sequence[Finding], likely: Sequence[Finding], unchecked: Sequence[str]) -> str:
    """Words the text with which a turn is continued."""
    lines = [f"Before you finish: your edits left {counted(len(sure), 'place')} broken.", *_bounded(sure)]
    lines += ["These may also need the change:", *_bounded(likely)] if likely else []
    lines += [f"Not checked: {'; '.join(unchecked)}."] if unchecked else []
    return "\n".join([*lines, LAST_LINE])


def user_notice(sure: Sequence[Finding], likely: Sequence[Finding], unchecked: Sequence[str], surplus: bool) -> str:
    """Words the one line that shows the user what remains, or nothing after a clean finish.

    `unchecked` is what the search for broken code left out, and `surplus` says that there are more likely findings.
    """
    likely = [finding for finding in likely if finding.kind not in GUESSES]
    gap = f"Not checked for broken code: {'; '.join(unchecked)}. Run `sidecar check`." * bool(unchecked and not sure)
    if not sure and not likely:
        return gap
    counts = [
        f"{'at least ' * bool(unchecked)}{counted(len(sure), 'place')} still broken" * bool(sure),
        f"{'at least ' * surplus}{counted(len(likely), 'place')} possibly left undone" * bool(likely),
    ]
    first = [*sure, *likely][0]
    example = f"{plain(first.file_path)}:{first.line} ({plain(first.reason, NOTICE_REASON)})"
    total = " and ".join(filter(None, counts))
    if len(sure) + len(likely) == 1:
        return f"{total}: {example}. {gap}".rstrip()
    return f"{total}, such as {example}. `sidecar check` lists them (with --base after a commit). {gap}".rstrip()


def _bounded(findings: Sequence[Finding]) -> list[str]:
    lines = finding_lines(findings)
    rest = f"- {counted(len(lines) - MAX_REASONS, 'more reason')}: call prepare_change with no symbol for them"
    return lines if len(lines) <= MAX_REASONS else [*lines[:MAX_REASONS], rest]


def _commits(command: str) -> bool:
    return "commit" in command and any(words[0] == "git" and "commit" in words[1:6] for words in steps(command))
