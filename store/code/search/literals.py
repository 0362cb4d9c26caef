"""Finds the names, flags and messages that a question gives letter for letter."""

import re
from typing import NamedTuple

from store.code.model.words import FILLER, has_unspaced, spaced
from store.code.search.roles import Role, wanted_role

MAX_LITERALS = 3
MAX_PARTS = 8
LONGEST = 300
MESSAGE_WORDS = 3
"""Fewer words stand together by chance, so they are a message only where a string starts with them."""
QUOTED = re.compile(r"""`([^`\n]+)`|"([^"\n]+)"|“([^“”\n]+)”|「([^「」\n]+)」|(?<!\w)'([^'\n]+)'(?!\w)""")
TOKEN = re.compile(r"(?<![\w-])(?:--?|[$@])?\w+(?:(?:[-./]|::?)\w+)*")
CODE_LIKE = re.compile(r"_|[a-z][A-Z]|^--|^[$@]|::|\w\w\.\w\w|[A-Z]{2}[a-z]{2}|\d\.\d+\.\d")
MAYBE_CODE = re.compile(r"^-|\w[-./:]\w|^[A-Z\d]+$|[A-Za-z]\d")
"""English has these shapes too, as in `read-only` and `URL`."""
QUESTION = re.compile(r"(?i)(?:where|what|which|how|why|when|who|is there|does)\b|.*[?？]\s*$")
VARYING = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|(?<!\S)(?=\S*[\d/\\])\S+|[()\[\]]|: |\. |\n""")
"""What a program fills into a message, and what separates a message from those that wrap it."""
LOOKING_UP = FILLER | frozenset(
    """
    appear appears argument call called callers calls checked class config const constant declared def define defines
    definition enum env environment error every everywhere exception field file files find flag fn fun func
    function get grep handled interface key list logged mention mentioned mentions message method name occur occurrences
    option parameter parsed places printed raise raised raises read reads reference referenced references search set
    sets setting show spelled string struct symbol text throws thrown usage usages use used uses var variable warning
    written
    """.split()
)
"""Words that ask where a literal stands, and add nothing to it."""


class Literals(NamedTuple):
    texts: list[str]
    alone: bool
    """The question asks for nothing but their places."""
    plain: bool = False
    """The one text is written like an English word, so it may be a topic and no name."""
    role: Role = "code"
    surplus: int = 0
    """Counts the texts beyond `MAX_LITERALS`."""


def literals_in(question: str) -> Literals:
    """Returns what a question quotes or writes like code, or else its only telling word."""
    question = question.strip()
    if has_unspaced(question) and spaced(question).split() == [question]:
        return Literals([question[:LONGEST]], alone=True, plain=True)
    quoted = [text.removesuffix("()") for text in _quotations(question)]
    role, rest = wanted_role(QUOTED.sub(" ", question))
    tokens = [token for token in TOKEN.findall(spaced(rest)) if 1 < len(token) <= LONGEST]
    sure = list(dict.fromkeys([*filter(str.strip, quoted), *filter(CODE_LIKE.search, tokens)]))
    others = [each for each in tokens if each not in sure and (each.isupper() or each.lower() not in LOOKING_UP)]
    if sure:
        surplus = len(sure[MAX_LITERALS:])
        return Literals(sure[:MAX_LITERALS], not others and not surplus, role=role, surplus=surplus)
    lone = others or tokens
    return Literals(lone, alone=True, plain=True, role=role) if len(lone) == 1 else Literals([], alone=False, role=role)


def declared_forms(text: str) -> list[str]:
    """Returns how a flag may stand where it is declared, since many parsers add the dashes themselves."""
    return [f"{quote}{text[2:]}{quote}" for quote in "\"'"] if re.fullmatch(r"--\w[\w-]+", text) else []


def message_parts(text: str) -> list[str]:
    """Returns the stretches of a pasted message that its source may spell, longest first."""
    text = text.strip()
    if QUESTION.match(text):
        text = "\n".join(_quotations(text))
    parts = {part.strip(" .,:;!") for part in (text, *VARYING.split(text)) if "\n" not in part}
    if not text.islower() or len(parts) > 1:  # Keywords are no message, whose first or last word may be filled in.
        longer = [part for part in parts if len(part.split()) > MESSAGE_WORDS]
        parts |= {cut for part in longer for cut in (part.partition(" ")[2], part.rpartition(" ")[0])}
    long_enough = [part for part in parts if " " in part and len(part) <= LONGEST]
    return sorted(long_enough, key=lambda part: (-len(part), part))[:MAX_PARTS]


def _quotations(text: str) -> list[str]:
    found = (match[match.lastindex or 0] for match in QUOTED.finditer(text))
    return [each for each in found if len(each) <= LONGEST]
