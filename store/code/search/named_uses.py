"""Arranges a file's uses by the name that each spells, and keeps that for the searches that follow."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from store.code.model.facts import Expression, Facts
from store.code.model.graph import File
from store.code.query.reader import IndexReader

KEPT_EXPRESSIONS = 100_000
"""A report searches for thousands of symbols in the same few files. Beyond this, all that is kept is dropped."""


class NamedUses(NamedTuple):
    expressions: Sequence[Expression]
    by_name: Mapping[str, Sequence[tuple[int, Expression]]]
    """Each use's line and the expression that spells the name: an import, a member or a free name."""


_kept: dict[tuple[str, str], NamedUses] = {}
"""By content hash and language, so an entry is never out of date."""


def named_uses(reader: IndexReader, file: File) -> NamedUses:
    key = file.digest, file.language
    if known := _kept.get(key):
        return known
    facts = reader.facts_of(file.path, file.digest)
    if facts is None:
        return NamedUses((), {})
    if sum(len(each.expressions) for each in list(_kept.values())) > KEPT_EXPRESSIONS:  # Another thread may add one.
        _kept.clear()
    _kept[key] = found = _arranged(facts)
    return found


def module_parts(module: str) -> list[str]:
    return re.findall(r"[\w$-]+", module)


def _arranged(facts: Facts) -> NamedUses:
    by_name = defaultdict(list)
    for use in facts.uses:
        expression = facts.expressions[use.expression]
        if expression[0] == "callee":
            expression = facts.expressions[expression[2]]
        operation, label = expression[:2]
        if operation in ("member", "free", "free_type"):
            by_name[label].append((use.line, expression))
        elif operation == "import" and (parts := module_parts(label)) and label.endswith(parts[-1]):
            by_name[parts[-1]].append((use.line, expression))
    return NamedUses(facts.expressions, dict(by_name))
