"""Finds secrets by the label before them, in any of the forms that tie a name to a value."""

from collections.abc import Iterator

from store.redaction import Span
from store.redaction.assignments import argument, assigned, spaced
from store.redaction.cues import FOREIGN_PASSWORDS, FOREIGN_TOKENS, occurrences
from store.redaction.markup import element, record_value, table_cell
from store.redaction.names import Label, label_of, with_owner
from store.redaction.sentences import stated, stated_before

LONGEST_NAME = 80
MINIFIED_MARKS = 6
"""Minified code has at least this many more brackets and semicolons than spaces around a name."""
_REACH = 120
_SQL = frozenset(["select", "update", "where"])
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_-."
_FORMS = (record_value, assigned, argument, element, spaced, table_cell, stated, stated_before)


def labelled_secrets(text: str, lowered: str, cues: list[str]) -> Iterator[Span]:
    done = 0
    for position, cue in sorted((at, each) for each in cues for at in occurrences(each, lowered)):
        if position < done:
            continue
        start, done = name = _name_around(lowered, position, cue)
        if done - start <= LONGEST_NAME and (label := _label(text, lowered, name)):
            for form in _FORMS:
                if secret := form(text, name, label):
                    yield secret
                    done = max(done, secret[1])
                    break


def _label(text: str, lowered: str, name: Span) -> Label | None:
    label = label_of(text[slice(*name)])
    if label and label.name.rpartition(".")[2].lower() == "key" and _is_lookup_key(lowered, name):
        return None
    before = lowered[max(0, name[0] - 20) : name[0]]
    return with_owner(label, "".join(before.split()[-1:]).lstrip("*_(\"'")) if label and before.endswith(" ") else label


def _is_lookup_key(lowered: str, name: Span) -> bool:
    """Tells whether a bare "key" is a column in SQL or a property in minified code, where it holds an id."""
    before, after = lowered[max(0, name[0] - _REACH) : name[0]], lowered[name[1] : name[1] + _REACH]
    words = before.replace('"', " ").replace("'", " ").split()
    if words[-1:] == ["where"] or (words[-1:] in (["and"], ["or"], ["set"]) and not _SQL.isdisjoint(words)):
        return after.lstrip().startswith("=")
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    is_dense = sum(map(line.count, "(){};")) >= MINIFIED_MARKS + line.count(" ")
    return is_dense and after.startswith((':"', '="')) and not before.endswith(("?", "&"))


def _name_around(lowered: str, position: int, cue: str) -> Span:
    if (cue in FOREIGN_PASSWORDS or cue in FOREIGN_TOKENS) and not (cue.isascii() and cue.isalpha()):
        return position, position + len(cue)
    before = lowered[max(0, position - LONGEST_NAME) : position]
    after = lowered[position : position + LONGEST_NAME + 1]
    start = position - len(before) + len(before.rstrip(_NAME_CHARACTERS))
    rest = after[: len(after) - len(after.lstrip(_NAME_CHARACTERS))]
    if start < position and lowered[start - 1 : start + 1] in ("\\n", "\\t"):
        start += 1
    return start, position + max(len(cue), len(rest.rstrip("._-")))
