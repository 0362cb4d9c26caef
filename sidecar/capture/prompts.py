"""Prepares the user's words for the journal: a prompt of any length, and the answers to the agent's questions."""

import json
import re
from collections.abc import Callable, Sequence

from sidecar.capture.payloads import Payload, items, record, text
from store.sessions.events import Answered
from store.sessions.prose.insertions import CUT, without_insertions

MAX_PROMPT = 40_000
"""Characters. A longer prompt is mostly pasted data, and its request is at one end or the other."""
MAX_QUESTION = 2000
MAX_QUESTIONS = 10
_NOTE = "user_note: "
"""Codex puts this before what the user typed beside an option."""
LONGEST_WORD = 600


def storable_prompt(prompt: str) -> str:
    """Returns a prompt without what a program inserted, and without its middle if it is very long."""
    return _shortened(without_insertions(prompt), MAX_PROMPT)


def answers_in(arguments: Payload, response: object, key: Callable[[int, Payload], str]) -> list[Answered]:
    """Reads what a question tool returned. `key` gives a question's name among the answers, from its position."""
    result = _parsed(response)
    answers, events = record(result, "answers") or record(arguments, "answers"), []
    for position, question in enumerate(items(arguments, "questions")[:MAX_QUESTIONS]):
        name = key(position, question) if isinstance(question, dict) else ""
        given = answers.get(name)
        replies = items(given, "answers") or (given if isinstance(given, list) else [given])
        replies = [*replies, text(record(record(result, "annotations"), name), "notes")]
        words = [reply.removeprefix(_NOTE).strip() for reply in replies if isinstance(reply, str)]
        events += _answers(question, list(dict.fromkeys(filter(None, words))))
    return events


def _answers(question: Payload, replies: Sequence[str]) -> list[Answered]:
    """Tells the options that were picked from what was typed, which is whatever matches no option."""
    asked = _shortened(text(question, "question", "header"), MAX_QUESTION)
    options = {text(option, "label"): text(option, "description") for option in items(question, "options")}
    events = []
    for reply in replies:
        is_picked = reply in options or all(part in options for part in reply.split(", "))
        description = _shortened(options.get(reply, ""), MAX_QUESTION)
        events.append(Answered(asked, _shortened(reply, MAX_PROMPT), not is_picked, description))
    return events


def _parsed(response: object) -> object:
    if not isinstance(response, str):
        return response
    try:
        return json.JSONDecoder().raw_decode(response, max(response.find("{"), 0))[0]
    except (ValueError, RecursionError):
        return None


def _shortened(words: str, size: int) -> str:
    """Cuts out the middle, between lines or else between sentences, so that no sentence loses its start or its end."""
    if len(words) <= size:
        return words
    half = size // 2
    kept = _first_break(words[:half][::-1], backwards=True)
    head, tail = words[: half - kept], words[len(words) - half + _first_break(words[-half:], backwards=False) :]
    closing = "\n```" * (head.count("```") % 2)
    opening = "```\n" * (words[: len(words) - len(tail)].count("```") % 2)
    return f"{head.rstrip()}{closing}\n{CUT}\n{opening}{tail.lstrip(' ')}"


def _first_break(words: str, *, backwards: bool) -> int:
    """Returns how many characters lie before the first place at which a text may be cut."""
    if not re.search(r"[\s。！？]", words[:LONGEST_WORD]):  # Data without spaces may be cut anywhere.
        return 0
    for pattern in (r"\n", r"(?<=\s)[.!?]|[。！？]" if backwards else r"[.!?](?=\s)|[。！？]", r"\s"):
        if found := re.search(pattern, words[: len(words) // 2]):
            return found.start() if backwards else found.end()
    return 0
