"""Counts the masks in texts as they are, and the planted secrets that are caught."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from replays.redaction.planting import Plant, plants
from replays.redaction.texts import Text
from store.redaction import MASK, find_secrets, redact

CONTEXT = 50
LEAK = 8
"""A planted secret is caught only if no run of this many of its characters is left."""


class Spot(NamedTuple):
    """One mask, described without what it hides."""

    kind: str
    before: str
    shape: str
    """The masked value with `a`, `A` and `9` for its letters and digits."""
    after: str


@dataclass
class Score:
    texts: Counter[str] = field(default_factory=Counter)
    spots: list[Spot] = field(default_factory=list)
    planted: Counter[tuple[str, str]] = field(default_factory=Counter)
    caught: Counter[tuple[str, str]] = field(default_factory=Counter)


def score(texts: Iterable[Text]) -> Score:
    """Scores each distinct text once. A text is planted the same way in every run, whatever comes before it."""
    result = Score()
    for kind, text in dict.fromkeys(texts):
        result.texts[kind] += 1
        result.spots += spots_in(kind, text)
        for plant in plants(text, Random(text.encode(errors="replace"))):
            result.planted[plant.place, plant.kind] += 1
            result.caught[plant.place, plant.kind] += is_caught(plant, redact(plant.text), text)
    return result


def is_caught(plant: Plant, redacted: str, original: str) -> bool:
    runs = (plant.secret[at : at + LEAK] for at in range(max(1, len(plant.secret) - LEAK + 1)))
    return not any(run in redacted and run not in original for run in runs)


def spots_in(kind: str, text: str) -> list[Spot]:
    spans = find_secrets(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    kept = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [
        Spot(kind, MASK.join(kept[: at + 1])[-CONTEXT:], shape(text[start:end]), MASK.join(kept[at + 1 :])[:CONTEXT])
        for at, (start, end) in enumerate(spans)
    ]


def shape(value: str) -> str:
    return re.sub(r"\w", lambda match: _stand_in(match[0]), value[:CONTEXT])


def _stand_in(character: str) -> str:
    return "9" if character.isdigit() else "A" if character.isupper() else "a" if character.isalpha() else character
