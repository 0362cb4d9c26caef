"""Decides whether `explore` was given a literal, and describes the files that spell it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from hints.quoting import code
from hints.wording import counted
from sidecar.tools.framework.context import ToolContext
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.words import has_unspaced, identifier_terms, terms
from store.code.search.literals import (
    MAX_LITERALS,
    MAYBE_CODE,
    MESSAGE_WORDS,
    declared_forms,
    literals_in,
    message_parts,
)
from store.code.search.roles import role_of
from store.code.search.spellings import Spelling, Spellings, find_spellings, first_spelling

TOPIC_FILES = 30
"""A name or phrase in a longer question that more files spell is its topic, and their list would bury the answer."""
SENTENCE_WORDS = 5
"""So many words do not stand together in code by chance, even where no string starts with them."""
ECHOED = 80
LEAD = 40
"""Characters that are kept before the literal in a long line."""


class Spelled(NamedTuple):
    texts: Sequence[str] = ()
    found: Sequence[Spelling] = ()
    leads: bool = False
    """The files that spell the literal are the answer, and ranked matches only add to it."""
    summary: str = ""
    plain: bool = False
    unread: str = ""
    """If no file spells the literal, this says which were not searched."""


class Use(NamedTuple):
    line: int
    symbol: Symbol | None
    source: str


def spelled(context: ToolContext, asked: str) -> Spelled:
    """Looks for the text as a message, and then for the names and quotations in it."""
    reader, literals = context.code, literals_in(asked)
    if part := _message(context, asked):
        spellings = find_spellings(reader, [part], literals.role)
        is_sentence = len(part.split()) >= SENTENCE_WORDS
        in_code = [each for each in spellings.found if role_of(each.file) == "code"]
        is_message = any(each.opens_string or is_sentence for each in in_code)
        is_long, is_quoted = len(part.split()) >= MESSAGE_WORDS, literals.alone and part in literals.texts
        # In "changelog entry for 3.2.0" the version is the subject, though some page has the words before it.
        is_preamble = literals.role != "code" and any(text not in part for text in literals.texts)
        if is_message or is_quoted or (is_long and not is_preamble and len(spellings.found) <= TOPIC_FILES):
            return _described(spellings, leads=is_quoted or (is_message and (is_long or part != asked)))
    texts = [text for text in literals.texts if literals.alone or not _is_topic(context, text)]
    if not texts:
        return Spelled()
    spellings = find_spellings(reader, [*texts, *chain(*map(declared_forms, texts))], literals.role)
    if literals.plain:
        return _described(spellings, leads=_is_name(texts[0], spellings.found))._replace(plain=True)
    described = _described(spellings, leads=literals.alone)
    absent = [code(text, ECHOED) for text in texts if {text, *declared_forms(text)}.isdisjoint(spellings.texts)]
    if absent and literals.alone:
        summary = f"No file spells {' or '.join(absent)}. {described.summary or _unread(spellings)}"
        return described._replace(summary=summary.strip())
    if literals.surplus and described.summary:
        rest = f"Not looked up: {counted(literals.surplus, 'more name')}; give {MAX_LITERALS} at a time."
        return described._replace(summary=f"{described.summary} {rest}")
    return described


def uses(context: ToolContext, spelling: Spelling, texts: Sequence[str]) -> list[Use]:
    """Returns each line that spells the literal with the symbol that holds it, the definition first."""
    path, definition = spelling.file.path, spelling.definition
    lines = (context.read(path) or "").split("\n")
    symbols = [symbol for symbol in context.code.symbols_in(path) if symbol.key]
    found = []
    for line in sorted(spelling.lines, key=lambda line: not definition or line != definition.line):
        around = [symbol for symbol in symbols if symbol.start_line <= line <= symbol.end_line]
        # A field that a method assigns does not take the line from it.
        holder = next(reversed([symbol for symbol in around if symbol.kind in CALLABLE] or around), None)
        source = _excerpt("".join(lines[line - 1 : line]), texts)
        found.append(Use(line, definition if definition and line == definition.line else holder, source))
    return found


def is_alike(name: str, texts: Sequence[str]) -> bool:
    """Says whether a name may be code's spelling of a literal, because it has two of its words or its only one."""
    own = set(terms(name))
    return any(words and len(own & words) >= min(2, len(words)) for words in (set(terms(text)) for text in texts))


def _message(context: ToolContext, asked: str) -> str:
    """Returns the longest part of a message that code spells, or else that any file does.

    A test or a document may quote the message with its blanks filled in, which its source does not spell.
    """
    elsewhere = ""
    for part in message_parts(asked):
        if file := first_spelling(context.code, part):
            if role_of(file) == "code":
                return part
            elsewhere = elsewhere or part
    return elsewhere


def _is_topic(context: ToolContext, text: str) -> bool:
    return text.isidentifier() and any(
        context.code.associations.count_with(whole, TOPIC_FILES + 1) > TOPIC_FILES
        for whole in identifier_terms(text)[-1:]
    )


def _is_name(word: str, found: Sequence[Spelling]) -> bool:
    """Says whether the project uses a word that could be English as a name, as with `DEBUG` or `line-length`."""
    kinds = {each.definition.kind for each in found if each.definition and not each.definition.is_test}
    if len(found) > TOPIC_FILES:
        return bool(kinds) and not word.islower()
    return bool(kinds - {"field", "property"}) or has_unspaced(word) or MAYBE_CODE.search(word) is not None


def _described(spellings: Spellings, *, leads: bool) -> Spelled:
    found, named = spellings.found, " or ".join(code(text, ECHOED) for text in spellings.texts)
    if not found:
        return Spelled(unread=_unread(spellings))
    lines = sum(len(each.lines) for each in found)
    kinds = Counter(
        each.file.skipped or "only inside a longer name" for each in found if each.file.skipped or not each.whole
    )
    detail = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    summary = f"{named} is on {counted(lines, 'line')} of {counted(len(found), 'file')}{detail and f' ({detail})'}."
    return Spelled(spellings.texts, found, leads, f"{summary} {_unread(spellings)}".strip())


def _unread(spellings: Spellings) -> str:
    reasons = ", ".join(f"{counted(count, 'file')} ({reason})" for reason, count in sorted(spellings.unread.items()))
    return reasons and f"Not searched: {reasons}."


def _excerpt(line: str, texts: Sequence[str]) -> str:
    """Cuts the start of a line where the literal would else be too far along to be shown."""
    line = line.strip()
    found = re.search("|".join(map(re.escape, texts)), line)
    start = found.start() - LEAD if found and found.start() > 2 * LEAD else 0
    return "…" * bool(start) + line[start : start + 10 * LEAD]
