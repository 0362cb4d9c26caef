"""Gives an error an identity that stays the same from run to run and from session to session."""

from collections.abc import Sequence

from store.sessions.events import Problem

MAX_SIGNATURE = 200


def error_signature(problems: Sequence[Problem], error: str) -> str:
    """Returns the message of the first problem, or else the error, without the numbers and folders that vary."""
    first = next((f"{problem.subject} {problem.text}" for problem in problems if problem.subject or problem.text), "")
    words = [_steady(word) for word in (first or error).split()]
    return " ".join(filter(None, words))[:MAX_SIGNATURE]


def _steady(word: str) -> str:
    name = word.replace("\\", "/").rstrip("/").rpartition("/")[2]
    if name.lstrip("([<").startswith("0x"):
        return ""
    is_error_code = name[:1].isupper() and name.strip(":[]").isalnum()
    return name if is_error_code else "".join(letter for letter in name if not letter.isdigit())
