"""Counts tokens without a vocabulary, a little high.

A tokenizer starts a token where the kind of character changes, and needs more of them for rare spellings. So the text
is reduced to kinds, and short patterns of those are priced, all at C speed. The prices were fitted to cl100k on code,
prose, paths, JSON, hashes and some ninety languages; docs/evaluation.md gives the error.
"""

from collections.abc import Iterable

MARGIN = 1.06
"""Lifts the fitted prices over the true count for nearly all code and English."""
BASE_COST = 3
UNITS = 50
"""A token is divided into this many parts, so that any price fits a byte."""


def estimate(text: str) -> int:
    if not text:
        return 0
    data = text.encode(errors="replace")
    shapes = _SHAPES.reduce(data)
    fitted = _SHAPE_PRICES.total(*shapes) + _LETTER_PRICES.total(*_LETTERS.reduce(data))
    return min(len(data), int((BASE_COST + max(fitted, _BOUNDARIES.total(*shapes))) * MARGIN) + 1)


class _Alphabet:
    """Sorts bytes into at most sixteen kinds, so that two neighbours fit in one byte.

    Any other byte is of the kind `.`.
    """

    def __init__(self, members: dict[str, Iterable[int]]) -> None:
        self.kinds = "." + "".join(members)
        self._table = bytearray(256)
        for kind, values in members.items():
            for value in values:
                self._table[value] = self.kinds.index(kind)

    def reduce(self, data: bytes) -> tuple[bytes, bytes]:
        """Returns each byte's kind, and each byte's kind together with that of the one before."""
        kinds = data.translate(self._table)
        number = int.from_bytes(kinds)
        return kinds, (number | number >> 4).to_bytes(len(kinds))


class _Prices:
    """Prices a text by the patterns of byte kinds in it.

    Single kinds and pairs of two kinds are summed in one pass. Any other pattern takes a pass of its own.
    """

    def __init__(self, alphabet: _Alphabet, prices: dict[str, float]) -> None:
        self._of_pairs = bytearray(256)
        self._of_runs: dict[bytes, float] = {}
        for pattern, price in prices.items():
            kinds = bytes(map(alphabet.kinds.index, pattern))
            if len(kinds) > 2 or kinds[:1] == kinds[1:]:
                self._of_runs[kinds] = price
                continue
            for before in kinds[:-1] or range(16):
                self._of_pairs[before << 4 | kinds[-1]] += round(price * UNITS)

    def total(self, kinds: bytes, pairs: bytes) -> float:
        runs = sum(kinds.count(pattern) * price for pattern, price in self._of_runs.items())
        return runs + sum(pairs.translate(self._of_pairs)) / UNITS


_SHAPES = _Alphabet(
    {"a": range(97, 123), "A": range(65, 91), "0": range(48, 58), " ": b" \t", "n": b"\r\n", "x": range(128, 256)}
)
_SHAPE_PRICES = _Prices(_SHAPES, {
    "a ": 0.74, "a.": 0.5, "an": 0.79, "a0": 1.35, "a" * 12: 2.72, "aAA": 2.45,
    "A ": 0.84, "Aa": 0.66, "A0": 2.93, "AAA": 1.32,
    "00": 0.63, "0.": 0.48, "0a": 0.55,
    ". ": 1.31, ".0": 1, "..": 0.47, ".a": 0.54, "." + "a" * 6: 0.19, "." + "a" * 8: 0.57,
    " A": 0.54, " 0": 1.71, " .": 0.27, " n": 0.26, " x": 0.19, " " * 16: 0.2,
    "na": 1.74, "nA": 0.27, "n ": 1.85, "n.": 0.8, "n" * 4: 0.5,
})  # fmt: skip
_BOUNDARIES = _Prices(_SHAPES, dict.fromkeys(["a ", "a.", "an", "A ", "A.", "0 ", "0.", ". ", " 0", "na"], 1))
"""A token ends at each of these, however common the words."""

_LETTERS = _Alphabet(
    {
        "c": b"bcdfghlmnprst",
        "w": b"vwxy",
        "k": b"jkqz",
        "e": b"eo",
        "a": b"aiu",
        "/": b"/",
        "_": b"_",
        "K": [*range(9), *range(14, 32), 0xE3],  # control codes, and kana
        # The rest are the first bytes of UTF-8 sequences.
        "L": range(0xC3, 0xCE),  # accented Latin
        "Y": b"\xd0\xd1",  # Cyrillic
        "G": b"\xc2\xe2\xce\xcf\xd7\xd8\xd9",  # symbols, Greek, Hebrew, Arabic
        "R": [*range(0xD2, 0xD7), *range(0xDA, 0xE2)],  # scripts with few tokens of their own
        "H": range(0xE4, 0xF0),  # Han, Hangul
        "E": range(0xF0, 0xF8),  # emoji
    }
)
_LETTER_PRICES = _Prices(_LETTERS, {
    "k": 0.61, "w": 0.21, "wc": 0.23, "cw": 0.36, "ccc": 0.23, "aca": 0.32, "a.": 1.15, "/": 0.37, "_": 0.08,
    "K": 1.1, "L": 3.72, "Y": 0.74, "G": 1.16, "R": 2.11, "H": 1.7, "E": 2.77,
})  # fmt: skip
