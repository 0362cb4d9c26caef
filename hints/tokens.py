"""Counts tokens without a vocabulary, a little high.

A tokenizer starts a token where the kind of character changes, and needs more of them for rare spellings. So the text
is reduced to kinds, and short patterns of those are counted, each in one pass at C speed. The costs were fitted to
cl100k on code, prose, paths, JSON, hashes and some ninety languages; docs/recovery.md gives the error.
"""

MARGIN = 1.04
"""Lifts the fitted costs over the true count for nearly all code and English."""
BASE_COST = 3


def estimate(text: str) -> int:
    if not text:
        return 0
    data = text.encode(errors="replace")
    shapes = data.translate(_SHAPES)
    fitted = _cost(shapes, _SHAPE_COSTS) + _cost(data.translate(_LETTERS), _LETTER_COSTS)
    least = sum(map(shapes.count, _BOUNDARIES))
    return min(len(data), int((BASE_COST + max(fitted, least)) * MARGIN) + 1)


def _cost(reduced: bytes, costs: dict[bytes, float]) -> float:
    return sum(reduced.count(pattern) * cost for pattern, cost in costs.items())


def _kinds(members: dict[str, bytes | range]) -> bytes:
    """A table for `bytes.translate`, in which any other byte is `.`."""
    table = bytearray(b"." * 256)
    for kind, values in members.items():
        for value in values:
            table[value] = ord(kind)
    return bytes(table)


_SHAPES = _kinds(
    {"a": range(97, 123), "A": range(65, 91), "0": range(48, 58), " ": b" \t", "n": b"\r\n", "x": range(128, 256)}
)
_BOUNDARIES = (b"a ", b"a.", b"an", b"A ", b"A.", b"0 ", b"0.", b". ", b" 0", b"na")
"""A token ends at each of these, however common the words."""
_SHAPE_COSTS = {
    b"a ": 0.74, b"a.": 0.68, b"an": 1.6, b"aA": 0.27, b"a0": 1.5, b"a" * 8: 0.24, b"a" * 12: 2.49,
    b"A ": 0.51, b"Aa": 0.31, b"A0": 1.59, b"AA": 0.3, b"AAA": 1.17, b"AAa": 0.43, b"aAA": 2.66,
    b"0": 0.24, b"00": 0.17, b"0 ": 0.35, b"0.": 0.54, b"0a": 0.21, b"0A": 0.52,
    b". ": 0.72, b".a": 0.6, b".0": 0.74, b".n": 0.08, b"..": 0.43, b"...": 0.1,
    b" A": 0.71, b" 0": 1.64, b" .": 0.69, b" n": 0.52, b" x": 0.23, b"n ": 1.57, b"n.": 0.8,
    b" " * 16: 0.3, b"n" * 4: 0.5,
}  # fmt: skip

_LETTERS = _kinds(
    {
        "c": b"bcdfghlmnprst",
        "w": b"vwxy",
        "k": b"jkqz",
        "e": b"eo",
        "a": b"aiu",
        "C": bytes([*range(9), *range(14, 32)]),  # control codes
        # The rest are the first bytes of UTF-8 sequences.
        "L": range(0xC3, 0xCE),  # accented Latin
        "Y": b"\xd0\xd1",  # Cyrillic
        "G": b"\xce\xcf\xd7\xd8\xd9",  # Greek, Hebrew, Arabic
        "R": bytes([*range(0xD2, 0xD7), *range(0xDA, 0xE0), 0xE0, 0xE1]),  # scripts with few tokens of their own
        "S": b"\xc2\xe2",  # symbols
        "K": b"\xe3",  # kana
        "H": range(0xE4, 0xF0),  # Han, Hangul
        "E": range(0xF0, 0xF8),  # emoji
    }
)
_LETTER_COSTS = {
    b"a": 0.11, b"k": 0.93, b"w": 0.18, b"wc": 0.17, b"ccc": 0.13, b"aca": 0.28, b"a.": 0.71,
    b"C": 1, b"L": 3.12, b"Y": 0.74, b"G": 1.16, b"R": 2.1, b"S": 1.1, b"K": 1.1, b"H": 1.7, b"E": 2.8,
}  # fmt: skip
