"""Takes keys, tokens and passwords out of text before it is stored.

A secret is known by its own shape, by its place in a URL, a header or a command, or by the label before it. Hooks run
this on every event, so a finder is imported, and its patterns compiled, only once one of its cues is in the text.
"""

import re
from collections.abc import Iterator

from store.redaction import cues

MASK = "[redacted]"
TAG_LENGTH = 6
MAX_PASSES = 4
"""A mask can bring a label within reach of a value, so masked text is read again. The limit keeps the time linear."""

Span = tuple[int, int]


def redact(text: str) -> str:
    """Returns `text` with each secret replaced by `MASK`. Redacting twice changes nothing more."""
    return _redacted(text, tagged=False)


def redact_command(command: str) -> str:
    """Redacts a command, and tags each mask so that commands with different secrets stay different."""
    return _redacted(command, tagged=True)


def without_tags(command: str) -> str:
    """Returns a redacted command as a journal without tags holds it."""
    return re.sub(rf"(?<={re.escape(MASK)})~[0-9a-f]{{{TAG_LENGTH}}}", "", command) if MASK in command else command


def find_secrets(text: str) -> list[Span]:
    """Returns where the secrets of `text` stand, in order and without overlaps."""
    spans: list[Span] = []
    for start, end in sorted(_candidates(text)):
        if MASK.startswith(text[start : start + len(MASK)]):  # A mask, or what a cut has left of one.
            continue
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _redacted(text: str, tagged: bool) -> str:
    for _ in range(MAX_PASSES):
        if not (spans := find_secrets(text)):
            break
        parts, position = [], 0
        for start, end in spans:
            parts += [text[position:start], _tagged_mask(text[start:end]) if tagged else MASK]
            position = end
        text = "".join([*parts, text[position:]])
    return text


def _tagged_mask(secret: str) -> str:
    from store.redaction.tags import keyed_digest

    return f"{MASK}~{keyed_digest(secret)[:TAG_LENGTH]}"


def _candidates(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer, which would shift places.
    if prefixes := cues.present(cues.PREFIXES, text):
        from store.redaction.shapes import shaped_secrets

        yield from shaped_secrets(text, prefixes)
    if markers := cues.present(cues.PROTOCOLS, lowered):
        from store.redaction.protocols import protocol_secrets

        yield from protocol_secrets(text, markers)
    if programs := cues.present(cues.PROGRAMS, lowered):
        from store.redaction.commands import command_secrets

        yield from command_secrets(text, lowered, programs)
    if words := cues.labels_in(lowered):
        from store.redaction.labels import labelled_secrets

        yield from labelled_secrets(text, lowered, words)
