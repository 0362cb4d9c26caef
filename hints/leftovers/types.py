"""Finds the functions whose parameter or result has another type, and judges which calls that may concern."""

import re
from collections.abc import Iterator, Sequence

from hints.impact.contracts import result_types
from hints.leftovers.edits import Edit
from hints.leftovers.source import FileText
from store.code.model.graph import Arguments, Definition, plain_key
from store.records import NamedTuple

ABSENT = frozenset(["None", "null", "undefined"])
ANYTHING = frozenset(["Any", "any", "unknown", "object", "Object", "mixed", "interface{}", "dynamic"])
NOTHING = frozenset(["", "None", "void", "Unit", "()"])
INTERFACES = frozenset(
    "Iterable Collection Map IEnumerable IList IReadOnlyList IDictionary IReadOnlyDictionary".split()
)
STRUCTURAL = ("Callable", "=>", "{")
"""The marks of types that fit by their shape, which their text does not show."""
FAMILIES = {
    "text": "str string String char",
    "bytes": "bytes byte",
    "number": "int float number long short double decimal Integer Long Double Int Float Decimal BigDecimal bigint",
    "truth": "bool boolean Boolean",
    "list": "list List Array array Vec Sequence Iterable Collection ReadonlyArray IEnumerable IList IReadOnlyList",
    "map": "dict Dict Map map HashMap Mapping Record Dictionary IDictionary IReadOnlyDictionary",
    "set": "set Set HashSet frozenset",
    "tuple": "tuple Tuple",
    "iterator": "Iterator Generator Stream",
}
"""The standard types by the kind of value that they stand for."""


class Retyping(NamedTuple):
    """One type in the signature of a function that has changed."""

    path: str
    function: Definition
    position: int | None
    """That of the parameter, or None for the result."""
    old: str
    new: str


def retypings(edit: Edit, *, is_enforced: bool) -> Iterator[Retyping]:
    """Finds the parameters and results to which an edit gave another type.

    `is_enforced` says that types decide what runs. Elsewhere an edit may only describe the same values better.
    """
    before = {each.key: each for each in edit.old_definitions if each.parameters is not None}
    overloaded = {plain_key(each.key) for each in (*edit.old_definitions, *edit.new_definitions) if "#" in each.key}
    language = edit.new.language
    for new in edit.new_definitions:
        old = before.get(new.key)
        if not old or old.signature == new.signature or plain_key(new.key) in overloaded or new.is_test:
            continue
        found = [Retyping(edit.path, new, None, _output(old), _output(new))]
        # Another number of parameters or results, or a newly asynchronous function, surely breaks its calls.
        if old.output.startswith("(") != new.output.startswith("(") or ("async" in old.traits) != (
            "async" in new.traits
        ):
            found = []
        if old.output != new.output and result_types(old.output, language) == result_types(new.output, language):
            found = []
        if len({len(part or ()) for part in (old.inputs, new.inputs, old.parameters, new.parameters)}) == 1:
            pairs = enumerate(zip(_inputs(old), _inputs(new), strict=True))
            found += (Retyping(edit.path, new, at, *pair) for at, pair in pairs)
        is_rewritten = _body(edit.old, old) != _body(edit.new, new)
        yield from (each for each in found if _matters(each, is_enforced, is_rewritten) and not _is_respelt(edit, each))


def concerns(retyping: Retyping, arguments: Arguments, name: str, lines: Sequence[str]) -> bool:
    """Tells whether a call of `name` passes the parameter or takes the result. `lines` are its own and the next."""
    if retyping.position is not None:
        return arguments.positional > retyping.position or _parameter(retyping) in arguments.keywords
    before, _, after = lines[0].rstrip().partition(name)
    stands_alone = re.fullmatch(r"\s*(?:await |defer |go )?(?:[\w$]+(?:\.|::|->))*", before)
    is_continued = re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)[.\[?,].*", after)
    is_last_expression = after.endswith(")") and lines[-1].strip() == "}"
    return not stands_alone or bool(is_continued) or is_last_expression


def reason(retyping: Retyping) -> str:
    function = f"`{plain_key(retyping.function.key)}` ({retyping.path})"
    types = f"`{retyping.new}` instead of `{retyping.old}`"
    if retyping.position is None:
        return f"may expect the old result: {function} now returns {types}"
    return f"may pass the old type: {function} now takes `{_parameter(retyping)}` as {types}"


def _body(source: FileText, function: Definition) -> str:
    """Returns a function's text after its signature, without the layout."""
    text = "".join("".join(source.lines[function.line - 1 : function.end_line]).split())
    return text.partition("".join(function.signature.split()))[2]


def _inputs(function: Definition) -> list[str]:
    pairs = zip(function.inputs, function.parameters or (), strict=True)
    return [_with_declarator(function, written, parameter.name) for written, parameter in pairs]


def _output(function: Definition) -> str:
    return _with_declarator(function, function.output, function.name)


def _with_declarator(function: Definition, written: str, name: str) -> str:
    """Adds the stars or dots that stand between a type and its name, as in `char *text`."""
    between = function.signature.partition(written)[2] if written else ""
    marks = re.findall(r"(?:^|\w)\s*(\*+|\.\.\.)\s*(?:\w+::)*(\w+)", between)
    return written + next((mark for mark, marked in marks if marked == name and mark not in written), "")


def _parameter(retyping: Retyping) -> str:
    return (retyping.function.parameters or ())[retyping.position or 0].name


def _matters(retyping: Retyping, is_enforced: bool, is_rewritten: bool) -> bool:
    """Says whether a new type may concern calls. A wider parameter and a narrower result suit every old call."""
    if not retyping.new or retyping.old in NOTHING or "_," in retyping.old + retyping.new:
        return False
    old, new = _alternatives(retyping.old), _alternatives(retyping.new)
    given, accepted = (new, old) if retyping.position is None else (old, new)
    if not ANYTHING.isdisjoint(old | new) or not (unfit := given - accepted):
        return False
    if not ABSENT.isdisjoint(unfit):
        return True
    if is_enforced:
        return not all(any(_accepts(wide, narrow) for wide in accepted) for narrow in unfit)
    if any(mark in retyping.old for mark in STRUCTURAL) and any(mark in retyping.new for mark in STRUCTURAL):
        return False
    families = {_family(each) for each in accepted - ABSENT}
    # One type of the project may be another's base or alias. A change of the body shows that it is not.
    is_other = any(_family(each) not in families or (is_rewritten and not _family(each)) for each in unfit)
    return is_other or _differ_inside(unfit, accepted, is_rewritten)


def _accepts(wide: str, narrow: str) -> bool:
    """Tells whether a type is another with optional parts, or the standard interface of that container."""
    (head, _, inner), (_, _, narrow_inner) = wide.partition("<"), narrow.partition("<")
    is_interface = head in INTERFACES and _family(wide) == _family(narrow) and inner == narrow_inner
    return is_interface or wide.replace("?", "") == narrow


def _differ_inside(unfit: set[str], accepted: set[str], is_rewritten: bool) -> bool:
    """Tells two standard containers apart by the standard types in them, as `list[int]` from `list[str]`."""
    if len(unfit) != 1 or len(accepted) != 1:
        return False
    left, right = ([_family(word) for word in re.findall(r"\w+", text)] for text in (*unfit, *accepted))
    return len(left) == len(right) and any(
        a != b and (is_rewritten or (a and b)) for a, b in zip(left, right, strict=True)
    )


def _family(alternative: str) -> str:
    """Says what kind of value a type stands for. It is empty for the project's own, which may be an alias."""
    head = "list" if alternative.endswith("[]") else re.split(r"[\[<]", alternative)[0]
    return next((family for family, names in FAMILIES.items() if head in names.split()), "")


def _alternatives(written: str) -> set[str]:
    """Splits a union, and drops what only spells a type differently: qualifiers, quotes and lifetimes."""
    text = re.sub(r"""'\w+\b(?!['.\[]),?|\w+(?:\.|::)(?!\.)|["']|@\w+|\b(?:const|final|readonly) |\s""", "", written)
    if text.endswith("?") or text.startswith("?"):
        text = text.strip("?") + "|null"
    parts, depth = [""], 0
    for letter in text.replace("=>", "="):
        depth += (letter in "[(<{") - (letter in "])>}")
        if letter in "|," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    found = set()
    for part in filter(None, parts):
        if wrapped := re.fullmatch(r"(Optional|Union)\[(.*)\]", part):
            found |= _alternatives(wrapped[2] + "|None" * (wrapped[1] == "Optional"))
        else:
            found.add("None" if part in ABSENT else part)
    return found


def _is_respelt(edit: Edit, retyping: Retyping) -> bool:
    """Tells whether the file has renamed the type, or given it an alias, so that the values are the same."""
    old, new = (set(re.findall(r"\w+", text)) for text in (retyping.old, retyping.new))
    defined_before = {each.name for each in edit.old_definitions}
    defined = {each.name: each for each in edit.new_definitions}
    is_renamed = any(word in defined_before and word not in defined for word in old - new)
    return is_renamed or any(
        word in defined and retyping.old in defined[word].signature.partition("=")[2] for word in new - old
    )
