"""Finds the pull requests and issues that a text names, by their address or by their kind and number."""

import re

from store.sessions.events import Referenced

MAX_NAMED = 4
"""A text that names more is a listing, such as a change log."""
MAX_TEXT = 20_000

_NUMBER = r"(\d{1,7}|[A-Z][A-Z0-9]{1,9}-\d{1,7})\b"
_ADDRESS = rf"/([\w.-]{{1,100}}/[\w.-]{{1,100}})(?:/-)?/(pulls?|merge_requests|pull-requests|issues?)/{_NUMBER}"
_NAME = rf"(?<![A-Za-z0-9/-])((?i:PR|MR|pull request|merge request|issue|ticket)) ?([#!]?){_NUMBER}(?![.,]\d)"
_BARE = r"\b(?:PR|pull request)\b[^.#\n]{1,30}#(\d{2,7})\b"
"""A number soon after the word, as in "a draft PR for this branch: #15"."""
_SMALL = 10
"""Below this, "issue 2" and "PR 1" are mostly items of a list or a plan."""


def addressed_in(text: str) -> list[Referenced]:
    """Returns those whose address is in the text, in order."""
    if "/pull" not in text and "/issue" not in text and "/merge_requests" not in text:
        return []
    return [
        Referenced("issue" if kind.startswith("issue") else "pull", number, repository=_repository(place, number))
        for place, kind, number in re.findall(_ADDRESS, text[:MAX_TEXT])
    ]


def named_in(text: str) -> list[Referenced]:
    """Returns those that a prompt or a message is about. Of a listing it returns none."""
    lowered = text[:MAX_TEXT].lower()
    if not any(sign in lowered for sign in ("pr ", "pr#", "mr ", "request ", "issue", "ticket", "/pull", "/merge_")):
        return []
    found = addressed_in(text)
    for word, sign, number in re.findall(_NAME, text[:MAX_TEXT]):
        is_issue = word.lower() in ("issue", "ticket")
        if not number.isdecimal() or int(number) >= _SMALL or (sign and not is_issue):
            found.append(Referenced("issue" if is_issue or not number.isdecimal() else "pull", number))
    found += [Referenced("pull", number) for number in re.findall(_BARE, text[:MAX_TEXT])] if "#" in text else []
    return found if len({each.number for each in found}) <= MAX_NAMED else []


def _repository(place: str, number: str) -> str:
    """Returns the owner and name in an address. A tracker with keys such as `ABC-12` has neither."""
    return place if number.isdecimal() else ""
