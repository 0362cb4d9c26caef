"""Finds secrets that are known by their own shape: a vendor's prefix, a web token, a private key's block."""

import re
from collections.abc import Iterator

from store.redaction import Span
from store.redaction.cues import occurrences
from store.redaction.values import LONGEST_JUDGED, SHORTEST_KEY, is_placeholder, is_words, looks_random

_SHORT_BODIES = ("sk_live_", "sk_test_", "rk_", "whsec_", "xox", "xapp-")
_SHORTEST_BODY = 10
_DOTTED = ("SG.", "dt0c01.", "glpat-", "glrt-", "ya29.", "dp.st.", "xox")
_BASE64 = ("ABSK", "glc_", "sntrys_", "ops_eyJ", "fm2_", "whsec_", "ATATT3")

_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"
_PATTERNS = {
    "ASIA": r"(?<![A-Z0-9])(ASIA[A-Z0-9]{16})(?![A-Za-z0-9])",
    "AKIA": r"(?<![A-Z0-9])(AKIA[A-Z0-9]{16})(?![A-Za-z0-9])",
    "eyJ": _START + r"(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
    ".atlasv1.": r"\b([A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}+)",
    "8Q~": r"(?<![\w~.-])([\w~.-]{3}8Q~[\w~.-]{31,34})",
    ":AA": r"(?<![0-9])([0-9]{8,10}:AA[\w-]{32,}+)",
    "PRIVATE KEY": r"-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr])*+((?:(?:[\s>]|\\[nr])*+"
    r"(?:[A-Za-z0-9+/=]{16,}+|[A-Z][\w-]{3,12}: [^\n\\]*+|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\[nr])*+(?:=|-----END))))++)",
}
_AWS_SECRET = r"(?<![\w/+-])[A-Za-z0-9/+]{40}(?![\w/+=-])"


def shaped_secrets(text: str, prefixes: list[str]) -> Iterator[Span]:
    for prefix in prefixes:
        if prefix not in _PATTERNS:
            yield from _vendor_keys(text, prefix)
            continue
        spans = [match.span(1) for match in re.finditer(_PATTERNS[prefix], text)]
        yield from spans
        if spans and prefix in ("AKIA", "ASIA"):  # The secret half has no prefix, but seldom travels without the id.
            halves = re.finditer(_AWS_SECRET, text)
            yield from (half.span() for half in halves if not half[0].islower() and looks_random(half[0]))


def _vendor_keys(text: str, prefix: str) -> Iterator[Span]:
    more = ("+/=" if prefix in _BASE64 else "") + ("." if prefix in _DOTTED else "")
    end = 0
    for start in occurrences(prefix, text):
        if start < end or not _starts_a_word(text, start):
            continue
        match = re.compile(rf"[A-Za-z0-9_{more}-]*").match(text, start + len(prefix))
        assert match
        body, end = match[0].rstrip("."), match.end()
        shortest = _SHORTEST_BODY if text.startswith(_SHORT_BODIES, start) else SHORTEST_KEY
        if len(body) >= shortest and _is_key_body(body[:LONGEST_JUDGED]):
            yield start, match.start() + len(body)


def _starts_a_word(text: str, start: int) -> bool:
    before = text[max(0, start - 3) : start]
    is_joined = before[-1:].isascii() and (before[-1:].isalnum() or before.endswith(("_", "-")))
    return not is_joined or before.endswith(("\\n", "\\t", ":-", "%20", "%3D"))


def _is_key_body(body: str) -> bool:
    """Tells a key from a name with the same start, such as `npm_config_registry_url`, which has only short parts."""
    longest = max(map(len, body.replace("_", "-").split("-")))
    return not is_placeholder(body) and (longest >= SHORTEST_KEY or (looks_random(body) and not is_words(body)))
