"""Turns the English names of resources between singular and plural, as Rails and Laravel do for the usual ones."""

import re

_IRREGULAR = {
    "person": "people",
    "child": "children",
    "man": "men",
    "medium": "media",
    "datum": "data",
    "quiz": "quizzes",
}
_UNCOUNTABLE = ("equipment", "information", "money", "species", "series", "news", "fish", "sheep")
_TO_PLURAL = (
    (r"(?<=[^aeiou])y$", "ies"),
    (r"sis$", "ses"),
    (r"(x|ch|sh|ss|status|alias|bus)$", r"\1es"),
    (r"s?$", "s"),
)
_TO_SINGULAR = (
    (r"(movie|cookie|cache)s$", r"\1"),
    (r"(?<=[^aeiou])ies$", "y"),
    (r"(analy|diagno|synop|the)ses$", r"\1sis"),
    (r"(x|ch|sh|ss|status|alias|bus)(?:es)?$", r"\1"),
    (r"s$", ""),
)


def plural(name: str) -> str:
    return _inflected(name, _IRREGULAR, _TO_PLURAL)


def singular(name: str) -> str:
    return _inflected(name, {many: one for one, many in _IRREGULAR.items()}, _TO_SINGULAR)


def _inflected(name: str, irregular: dict[str, str], rules: tuple[tuple[str, str], ...]) -> str:
    head, separator, word = name.rpartition("_")
    if word in irregular or word in _UNCOUNTABLE or word in irregular.values():
        return head + separator + irregular.get(word, word)
    return next((re.sub(old, new, name, count=1) for old, new in rules if re.search(old, name)), name)
