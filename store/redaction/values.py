"""Judges a value by its looks: a placeholder, a path, code, ordinary words, a password or a random token."""

import re

SHORTEST_PASSWORD = 4
SHORTEST_TOKEN = 8
SHORTEST_KEY = 20
LONGEST_WORD = 16
LONGEST_JUDGED = 256
"""A longer value is judged by its start, so that a text full of labels is not read again for each of them."""

SECRET_WORDS = ("pass", "pwd", "secret", "token", "key")
QUOTES = "\"'`"

_NOT_VALUES = frozenset(
    """true false yes no on off none null nil undefined empty required optional missing str string bytes int bool
    boolean any unknown text number await new set unset not n/a ok todo tbd hidden same valid invalid wrong
    present absent value varchar secretstr secretbytes securestring char object read write inherit redacted
    masked removed unchanged hashed encrypted expired configured provided stored rotated revoked ignored omitted
    failed passed enabled disabled bcrypt scrypt hmac jwt oauth plaintext buffer""".split()
)
_STAND_INS = frozenset("your yours dummy fake placeholder example sample redacted xxx xxxx here insert replace".split())
_FUNCTION_WORDS = frozenset(
    """a an the is are was were be been has have had does do did must should can cannot may will would not no and or
    but if when then than to of for from in into on at by with without via as so that this which it its your please
    also only still now instead flag flags option options argument arguments parameter switch value values field takes
    accepts requires works support enter required invalid missing""".split()
)
_ALGORITHMS = "sha md argon bcrypt pbkdf base utf aes hs rs es ed rsa oauth pkcs x uint".split()


def pieces(value: str) -> list[str]:
    """Splits at punctuation, at digits and where the case changes: `dbPassword_2` gives `db`, `Password` and `2`."""
    if value.isalpha() and (value[1:].islower() or value.isupper()):
        return [value]
    return re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", value[:LONGEST_JUDGED])


def has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def is_function_word(word: str) -> bool:
    return word.lower().strip(".,:;)") in _FUNCTION_WORDS


def is_placeholder(value: str) -> bool:
    """Tells whether the value only stands for a secret: a variable, a template field, an example or a state."""
    value = value[:LONGEST_JUDGED]
    if _is_variable(value) or value.startswith("[redacted]") or value.endswith(("...", "…", "***")):
        return True
    bare = value.lower().strip("*_.,:;!?|&()[]\\-•= ")
    if bare in _NOT_VALUES or not any(char.isascii() and char.isalnum() for char in bare.strip("x")):
        return True
    words = [piece.lower() for piece in pieces(value)]
    if "xxxxxx" in bare or bare.endswith(("_xxx", "-xxx", "_xxxx", "-xxxx")) or words[-1:] == ["redacted"]:
        return True
    return not _STAND_INS.isdisjoint(words) and not has_digit(value) and _word_share(words) > 0.8


def _is_variable(value: str) -> bool:
    if value.startswith(("$", "\\$")):
        name = value.lstrip("\\")[1:].partition("/")[0].rstrip(".,:;)").replace("_", "").replace("->", "")
        is_plain = name.isalnum() and (name.isupper() or name.isalpha() or name.isdigit())
        return is_plain or name.startswith(("(", "{", "env:")) or name.replace(".", "").isalpha()
    if value.startswith(("<", "{", "[", "(", "#{")):
        is_closed = value.rstrip(".,:;").endswith((">", "}", "]", ")"))
        return is_closed or not has_digit(value) or value.startswith(("{{", "<%", '{"', '["'))
    return value.startswith("%") and (value.endswith(("%", "s")) or len(value) == 2)


def is_place(value: str) -> bool:
    """Tells whether the value is a path, a file's name or an address."""
    if value.startswith(("./", "../", "~/")) or "://" in value[:LONGEST_WORD]:
        return True
    stem, _, extension = value.rstrip("0123456789:").rpartition(".")
    if stem and extension.isalpha() and extension.islower() and len(extension) <= 4:
        return _word_share(pieces(stem)) > 0.6 and not any(char in "!#$%&*?@" for char in stem)
    return value.startswith("/") and (value.islower() or _word_share(pieces(value)) > 0.8)


def is_expression(value: str) -> bool:
    """Tells whether an unquoted value reads as a call, a subscript, a generic type or an attribute."""
    head = value.replace("[", "(").replace("<", "(").replace("{", "(").partition("(")[0]
    dotted = head.replace("?.", ".").replace("!.", ".").replace("::", ".").replace("->", ".")
    parts = dotted.lstrip("@!&*:").rstrip("!?").split(".")
    if not all(part.isidentifier() for part in parts):
        return False
    if head != value:
        return not has_digit(head) or len(parts) > 1 or is_words(head) or value.endswith(("(", ")"))
    return len(parts) > 1 and (not has_digit(head) or (is_words(head) and not head[-1].isdigit()))


def is_words(value: str) -> bool:
    """Tells whether the value is a name put together from several words, such as `access_token_v2`."""
    split = pieces(value)
    if sum(piece.isalpha() for piece in split) < 2 or any(char in "!#$%&*+?@^~=" for char in value):
        return False
    is_separated = any(char in "_-./: " for char in value)
    if is_separated and re.fullmatch(r"[a-z]{2,16}(?:[-_](?:[a-z]{2,16}|v?[0-9]{1,3}))+", value):
        return True
    scrambled = len(re.findall(r"[0-9][a-z]", value))
    return scrambled <= is_separated and _word_share(split) >= (0.6 if is_separated else 0.8)


def _word_share(split: list[str]) -> float:
    words = (piece for piece in split if 3 <= len(piece) <= LONGEST_WORD and set(piece.lower()) & set("aeiouy"))
    return sum(map(len, words)) / max(1, sum(map(len, split)))


def is_measure(value: str) -> bool:
    """Tells whether the value is a length, a limit, a version or an algorithm: `>=12`, `8-64`, `32-byte`, `sha256`."""
    split = [piece.lower() for piece in pieces(value)]
    if not has_digit(value) or not split or any(char in "!#$&*?@^" for char in value):
        return False
    if all(map(str.isdigit, split)):
        return len(value) < SHORTEST_PASSWORD or (not value.isdigit() and max(map(len, split)) < SHORTEST_PASSWORD)
    if split[0].isdigit():
        return len(split[0]) <= 4 and all(map(str.isalpha, split[1:])) and value.islower()
    return (
        split[0] in (*_ALGORITHMS, "v")
        and split[1:2] != []
        and split[1].isdigit()
        and (len(split) <= 4 and all(piece.isalpha() or len(piece) <= 5 for piece in split) and _is_one_case(value))
    )


def _is_one_case(value: str) -> bool:
    return value[1:] == value[1:].lower() or value.partition("-")[0].isupper()


def looks_random(value: str, shortest: int = SHORTEST_TOKEN) -> bool:
    value = value[:LONGEST_JUDGED]
    if len(value) < shortest or " " in value or not value.isascii():
        return False
    if not has_digit(value):
        is_mixed = len(value) / 4 <= sum(map(str.isupper, value)) <= len(value) * 3 / 4
        return len(value) >= LONGEST_WORD and is_mixed and not is_words(value)
    return any(map(str.isalpha, value)) and not (is_words(value) or is_place(value) or is_measure(value))


def looks_like_password(value: str) -> bool:
    """Tells whether the value, unlike an ordinary word or name, mixes letters with digits or symbols."""
    if len(value) < SHORTEST_PASSWORD + 2 or " " in value or not any(map(str.isalpha, value)):
        return False
    if is_measure(value) or is_place(value) or is_expression(value):
        return False
    if is_words(value):
        return value.isalnum() and value[-1].isdigit() and not value.lower().startswith("test")
    return has_digit(value) or any(char in "!#$%&@^" for char in value[1:-1]) or looks_random(value)


def read_quoted(text: str, position: int) -> tuple[int, int] | None:
    """Returns the inside of the string that opens at `position`, if one does."""
    opening = text[position : position + 3]
    if opening in ('"""', "'''") or opening.startswith(('\\"', "\\'", "“", "「")):
        quote = opening if opening[0] in QUOTES else opening[: 1 + opening.startswith("\\")]
        start = position + len(quote)
        end = text.find({"“": "”", "「": "」"}.get(quote, quote), start, start + 16 * LONGEST_JUDGED)
        return (start, end) if end >= 0 else None
    if not opening or opening[0] not in QUOTES:
        return None
    inside = re.compile(r""""(?:[^"\\\n]|\\.){0,4096}+"|'(?:[^'\n]|''){0,4096}+'|`[^`\n]{0,4096}+`""")
    match = inside.match(text, position)
    return (position + 1, match.end() - 1) if match else None
