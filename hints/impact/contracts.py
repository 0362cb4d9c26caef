"""Compares what two declarations promise: their access, their results, and whether one can stand in for the other."""

import re
from collections.abc import Sequence

from hints.impact.fit import UNINHERITED, override_misfit
from store.code.model.graph import Definition, plain_key
from store.code.model.languages import row_of
from store.sessions.events import Contract

ACCESS = ("public", "internal", "protected", "package", "module", "private")
"""From the widest to the narrowest."""
HIDDEN = "hidden"
"""The trait of a member such as JavaScript's `#total`, which has the key of `total` and does not answer to it."""
_SCALARS = frozenset("string number boolean str int bool float bytes long double char byte short void".split())
_NO_RESULT = ("void", "None", "Unit")
_TYPE_VARIABLE = r"\b(?:[A-Z]\d?|T[A-Z]\w*|Self)\b"


def contract_of(definition: Definition, language: str) -> Contract:
    pattern = row_of(language).types.extended
    extended = re.search(pattern, definition.signature) if pattern else None
    return Contract(
        plain_key(definition.key),
        definition.kind,
        definition.exported,
        None if has_declared_type(definition, language) else definition.parameters,
        (*definition.traits, HIDDEN) if definition.name.startswith("#") else definition.traits,
        definition.inputs,
        definition.output,
        extended[1] if extended else "",
    )


def has_declared_type(function: Definition, language: str) -> bool:
    """Tells whether a function is the value of a name with a written type, which then decides what calls fit."""
    if not row_of(language).types.typed_values or ":" not in function.signature.partition("(")[0]:
        return False
    outside, count = function.signature, 1
    while count:
        outside, count = re.subn(r"\([^()]*\)", "", outside)
    return "=" in outside or "…" in outside


def access_of(contract: Contract, language: str) -> str:
    default = row_of(language).types.default_access
    if default == "private" and "." not in contract.key:  # Nothing at the top of a file is private by default.
        default = "internal"
    elif default == "private" and contract.exported:  # The parameters of a record are public without saying so.
        default = "public"
    return next((word for word in ACCESS if word in contract.traits), default)


def is_narrowed(old: Sequence[Contract], new: Contract, language: str) -> bool:
    """Tells whether a definition may be used from fewer places than the overload that it was."""
    same = [each for each in old if (each.parameters, each.inputs) == (new.parameters, new.inputs)] or old
    level = ACCESS.index(access_of(new, language))
    return bool(same) and all(ACCESS.index(access_of(each, language)) < level for each in same)


def is_made_hidden(old: Sequence[Contract], new: Sequence[Contract]) -> bool:
    return bool(new) and all(HIDDEN in each.traits for each in new) and any(HIDDEN not in each.traits for each in old)


def is_made_property(old: Sequence[Contract], new: Sequence[Contract]) -> bool:
    """Tells whether what had to be called is now a value."""
    is_value = bool(new) and all(each.kind in ("property", "field") for each in new)
    return is_value and bool(old) and all(each.kind == "method" for each in old)


def is_abstract(traits: Sequence[str], owner_kind: str) -> bool:
    """Tells whether a member leaves it to other types to implement it."""
    if "abstract" in traits:
        return True
    return owner_kind == "interface" and "bodiless" in traits and not {"optional", "static"} & set(traits)


def is_async(contract: Contract, language: str) -> bool:
    """Tells whether a call of a function gives something that must be awaited."""
    rules = row_of(language).types
    if "async" in contract.traits:
        return contract.output != "void"
    return (
        bool(rules.promises) and not rules.suspends and bool(re.match(r"(?:Promise|(?:Value)?Task)\b", contract.output))
    )


def is_made_async(old: Sequence[Contract], new: Sequence[Contract], language: str) -> bool:
    promises = row_of(language).types.promises
    if not (promises and old and new) or not all(is_async(each, language) for each in new):
        return False
    return not any(
        each.parameters is None or "async" in each.traits or re.search(promises, each.output) for each in old
    )


def changed_result_counts(old: Sequence[Contract], new: Sequence[Contract], language: str) -> tuple[int, int] | None:
    """Gives a function's number of results before and after, if it has changed. A variable writes no results."""
    was, count = (
        result_count(side[0].output, language) if len(side) == 1 and side[0].parameters is not None else None
        for side in (old, new)
    )
    return None if was is None or count is None or was == count else (was, count)


def result_count(output: str, language: str) -> int | None:
    """Counts the results in a written type. It gives None where the type may hide several."""
    rules = row_of(language).types
    listed = re.fullmatch(rules.tuples, output) if rules.tuples else None
    if listed:
        items = _split(listed[1])
        is_open = any("..." in each or each.endswith("?") for each in items) and not rules.result_lists
        return None if is_open or not items else len(items)
    if rules.result_lists:
        return None if output.startswith("(") else int(bool(output))
    is_scalar = output in _SCALARS or re.fullmatch(r"[iuf](?:\d+|size)|String|Int|Boolean", output)
    return None if not rules.tuples else 0 if output in _NO_RESULT else 1 if is_scalar else None


def mismatch(own: Contract, base: Contract, language: str) -> str:
    """Says why a method cannot stand in for another. It is empty if it can, as far as the written types show."""
    name, row = own.key.rpartition(".")[2], row_of(language)
    if own.parameters is None or base.parameters is None or name in UNINHERITED or "constructor" in own.traits:
        return ""
    if reason := override_misfit(name, own.parameters, None, base.parameters, language):
        return reason
    is_exact = row.calls.exact_overrides
    for position, (mine, theirs) in enumerate(zip(own.inputs, base.inputs, strict=False), 1):
        if _differ(mine, theirs, is_exact):
            return f"override's parameter {position} is `{mine}`, the base's is `{theirs}`"
    is_unknown = row.types.flattens and (not own.output or re.search(row.types.promises, own.output))
    if is_async(base, language) and not is_async(own, language) and not is_unknown:
        return "" if re.search(row.types.promises, own.output) else "override is not async, and the base is"
    mine_out, theirs_out = (result_types(each.output, language) for each in (own, base))
    is_fixed = is_exact and not row.types.covariant
    if (is_fixed and len(mine_out) != len(theirs_out)) or any(
        _differ(*pair, is_fixed or (is_exact and not _SCALARS.isdisjoint(pair)))
        for pair in zip(mine_out, theirs_out, strict=False)
    ):
        return f"override returns {_quoted(own.output)}, the base {_quoted(base.output)}"
    return ""


def _differ(mine: str, theirs: str, is_exact: bool) -> bool:
    if not mine or not theirs or re.search(_TYPE_VARIABLE, theirs):
        return False
    if is_exact:
        return _plain(mine) != _plain(theirs)
    return mine != theirs and _SCALARS.issuperset((mine, theirs)) and theirs != "void"


def _plain(written: str) -> str:
    """Strips from a type what two spellings of it may differ in: qualifiers, lifetimes, and names of parameters."""
    written = re.sub(r"\bfunc\(.*|\bfn\(.*", "func", written.replace("interface{}", "any"))
    return re.sub(r"\w+(?:\.|::)|<'\w+>|'\w+,?|@\w+|[\s?]", "", written)


def result_types(output: str, language: str) -> list[str]:
    """Lists the types of a function's results, without the names that they may have."""
    if not row_of(language).types.result_lists or not output.startswith("("):
        return [output] if output not in ("", "()") else []
    items = _split(output[1:-1])
    named = [re.match(r"(?!chan |func\b)\w+ (.*)", each) for each in items]
    if not any(named):
        return items
    return [next((each[1] for each in named[position:] if each), "") for position in range(len(items))]


def _split(listed: str) -> list[str]:
    """Splits a list at the commas that are in no brackets."""
    items, depth = [""], 0
    for letter in re.sub(r"[-=]>|<-", " ", listed):
        depth += (letter in "([{<") - (letter in ")]}>")
        if letter == "," and depth == 0:
            items.append("")
        else:
            items[-1] += letter
    return [item.strip() for item in items if item.strip()]


def _quoted(output: str) -> str:
    return f"`{output}`" if output else "nothing"
