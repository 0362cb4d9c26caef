"""Finds a secret that a sentence gives away: "the password for staging is …", "use the token …"."""

from store.redaction import Span, values
from store.redaction.names import Label
from store.redaction.values import LONGEST_JUDGED, read_quoted

_COPULAS = frozenset("is are was be ist lautet es est é è är jest это - — →".split())
_PARTICLES = "是为為はが는은"
_FILLERS = frozenset("now still just simply currently always should will must actually".split())
_PREPOSITIONS = frozenset("for of on to in für para de do da du pour от для".split())
_CHANGES = frozenset("set sets setting change changed reset update updated rotate rotated".split())
_UNITS = ("char", "byte", "bit", "digit", "letter", "word", "second", "minute", "hour", "day", "line", "token")
_LONGEST_PHRASE = 7
_LONGEST_VALUE = 4096


def stated(text: str, name: Span, label: Label) -> Span | None:
    start, end = name
    ahead = text[end : end + LONGEST_JUDGED].partition("\n")[0]
    rest = ahead.lstrip("`*_").removeprefix("'s")
    has_particle = bool(rest) and rest[0] in _PARTICLES
    if not (has_particle or rest.startswith(" ")):
        return None
    before = text[max(0, start - 60) : start].lower().rpartition("\n")[2].split()[-5:]
    if label.name.lower() == "pass" and not any(word.startswith(("user", "login")) for word in before):
        return None
    if label.name.lower().endswith("auth") or label.name.startswith(("Test", "test_")):
        return None
    position = end + len(ahead) - len(rest.lstrip(_PARTICLES + ":\uff1a"))
    words = text[position : end + len(ahead)].split(" ", _LONGEST_PHRASE + 1)
    is_stated, in_phrase = has_particle, False
    for at, word in enumerate(words[: _LONGEST_PHRASE + 1]):
        plain = word.lower().rstrip(":")
        if plain in _COPULAS or (plain == "to" and not _CHANGES.isdisjoint(before)):
            is_stated = True
        elif plain and plain not in _FILLERS:
            if is_stated or (not in_phrase and plain not in _PREPOSITIONS):
                return _value(text, position, label, is_stated, "".join(words[at + 1 : at + 2]))
            if word.endswith((".", ",", ";", "?")) or plain in ("and", "but", "that", "which", "when", "if"):
                return None
            in_phrase, is_stated = True, word.endswith(":")
            label = label._replace(is_sure=label.is_sure and not is_stated)
        position += len(word) + 1
    return None


def stated_before(text: str, name: Span, label: Label) -> Span | None:
    """Reads "use … as the password"."""
    lead = text[max(0, name[0] - LONGEST_JUDGED) : name[0]]
    if not lead.endswith((" as the ", " as my ", " as your ")):
        return None
    lead, dropped = lead[: lead.rindex(" as ")], len(lead) - lead.rindex(" as ")
    word = "".join(lead.rsplit(maxsplit=1)[-1:])
    return _value(text, name[0] - dropped - len(word), label, False, "") if lead.endswith(word) else None


def _value(text: str, position: int, label: Label, is_stated: bool, following: str) -> Span | None:
    position += 2 * text.startswith("**", position)
    quoted = read_quoted(text, position)
    span = quoted or _word_at(text, position)
    value = text[slice(*span)][:LONGEST_JUDGED]
    if len(value) < values.SHORTEST_PASSWORD or (not quoted and value.isalpha() and not _is_run_together(value)):
        return None
    if value.startswith("(") or values.is_placeholder(value) or values.is_place(value) or values.is_expression(value):
        return None
    if values.is_measure(value) or (value.isdigit() and following.startswith(_UNITS)) or _is_a_setting(value):
        return None
    if label.kind != "password":
        return span if label.fits(value) and not _is_commit(value, label, is_stated) else None
    if not (is_stated and label.is_sure):
        return span if label.fits(value) else None
    if " " in value:
        return None if any(map(values.is_function_word, value.split())) else span
    if value.startswith("-") or (values.is_words(value) and (value.isupper() or label.name.lower() in value.lower())):
        return span if value[-1].isdigit() and value.isalnum() else None  # Else it names a variable or a flag.
    is_compound = value.replace("-", "").replace("'", "").replace("/", "").isalpha() and not value.isalpha()
    return span if quoted or not is_compound or value.count("-") > 2 else None


def _is_a_setting(value: str) -> bool:
    name, sign, _ = value.rstrip("=").partition("=")
    return bool(sign) and (name.strip("-").isalpha() or values.is_words(name))


def _is_commit(value: str, label: Label, is_stated: bool) -> bool:
    return not (is_stated or label.is_sure) and len(value) <= 12 and not value.strip("0123456789abcdef")


def _word_at(text: str, position: int) -> Span:
    word = "".join(text[position : position + _LONGEST_VALUE].split(maxsplit=1)[:1])
    for stop in '\\"`。\uff0c、':
        word = word.partition(stop)[0]
    if not word.isascii() and word[:1].isascii():  # Chinese and Japanese go on without a space.
        word = word[: next((at for at, char in enumerate(word) if char >= "\u2000"), len(word))]
    return position, position + len(word.rstrip(".,;:?)'").removesuffix("**").rstrip(".,;:"))


def _is_run_together(word: str) -> bool:
    return word.isascii() and (len(word) > values.LONGEST_WORD or not (word[1:].islower() or word.isupper()))
