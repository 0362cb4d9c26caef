"""Says whether a call or an override still fits a function's parameters, and why not.

Hooks import this. It sees only the shape of a call, never types, and says nothing where that shape hides the answer:
a false warning costs more than a missed one.
"""

from collections.abc import Sequence

from hints.wording import counted
from store.code.model.graph import Arguments, Parameter
from store.code.model.languages import LANGUAGES, row_of

Parameters = Sequence[Parameter]

UNINHERITED = frozenset(name for row in LANGUAGES.values() for name in (*row.constructors, *row.class_hooks))
"""A subclass's constructor owes nothing to its base's parameters."""


def call_misfit(arguments: Arguments | None, old: Parameters | None, new: Parameters, language: str) -> str:
    """Says why a call that was written for `old` does not fit `new`; empty when it fits.

    A call that did not fit `old` either is not this change's doing, and is most likely misread.
    """
    if arguments is None:
        return ""
    if old is None:
        return rejection(arguments, new, language)
    if rejection(arguments, old, language):
        return ""
    renamed = _renames(old, new)
    for keyword in arguments.keywords:
        if keyword in renamed and not _has(new, "keywords"):
            return f"passes `{keyword}=`, which is now `{renamed[keyword]}`"
    refusal = rejection(arguments, new, language)
    return _explained(refusal, arguments, old, new) if refusal else _shifted(arguments, old, new, language)


def override_misfit(name: str, own: Parameters | None, old: Parameters | None, new: Parameters, language: str) -> str:
    """Says why an override with parameters `own` no longer stands in for its base; empty if it does, or never did."""
    if own is None or name in UNINHERITED:
        return ""
    if old is not None and _unlike(own, old, language):
        return ""
    return _unlike(own, new, language) or (_reordered(own, old, new) if old else "")


def rejection(arguments: Arguments, parameters: Parameters, language: str) -> str:
    """Says why the language itself would refuse this call."""
    rules = row_of(language).calls
    if rules.any_count:
        return ""
    slots = _slots(parameters)
    if arguments.positional > len(slots) and not _has(parameters, "rest") and not rules.ignores_extra:
        most = f"{'at most ' * _optional(slots)}{len(slots)}"
        return f"passes {counted(arguments.positional, 'positional argument')}, takes {most}"
    filled = [slot.name for slot in slots[: arguments.positional]]
    keywords = arguments.keywords
    if rules.named_in_place and (placed := next((each for each in keywords if each in filled), None)):
        others = tuple(each for each in keywords if each != placed)
        return rejection(Arguments(arguments.positional + 1, others, arguments.spread), parameters, language)
    if rules.keywords_as_hash and keywords and not _has(parameters, "keyword") and not _has(parameters, "keywords"):
        return rejection(Arguments(arguments.positional + 1, (), arguments.spread), parameters, language)
    nameable = {parameter.name for parameter in parameters if parameter.kind in ("either", "keyword")}
    takes_any_name = _has(parameters, "keywords") or (rules.rest_takes_names and _has(parameters, "rest"))
    for keyword in keywords:
        if keyword in nameable and keyword in filled:
            return f"passes `{keyword}` both by position and by name"
        if keyword not in nameable and not takes_any_name:
            known = any(slot.name == keyword for slot in slots)
            return f"passes `{keyword}=`, which is {'positional only' if known else 'not a parameter'}"
    if arguments.spread and not rules.spreads_into_rest:
        return ""
    unfilled = [*slots[arguments.positional :], *(each for each in parameters if each.kind == "keyword")]
    missing = [each.name for each in unfilled if each.required and each.name not in nameable.intersection(keywords)]
    return f"lacks required {_names(missing)}" if missing else ""


def _explained(refusal: str, arguments: Arguments, old: Parameters, new: Parameters) -> str:
    """Names the parameters that really came or went, where counting from the left would blame the last ones."""
    before, after = ([each.name for each in _slots(side)] for side in (old, new))
    passed = before[: arguments.positional]
    if refusal.startswith("lacks required") and passed != after[: len(passed)] and len(after) > len(passed):
        given = {*passed, *arguments.keywords}
        missing = [each.name for each in new if each.required and each.name not in given]
        if not all(name and after.count(name) == 1 for name in passed):  # Some were renamed too, or have no name.
            listed = f" ({_names(after)})" if all(after) else ""
            return f"passes {counted(arguments.positional, 'positional argument')}, takes {len(after)}{listed}"
        if missing:
            return f"lacks required {', '.join(_placed(name, after) for name in missing)}"
    if refusal.startswith("lacks required") and "``" in refusal:
        return f"passes {counted(arguments.positional, 'positional argument')}, takes {len(after)}"
    gone = [name for name in passed if name not in after]
    if "positional argument" in refusal and len(gone) == len(passed) - len(after) and passed[: len(after)] != after:
        return f"still passes {', '.join(_placed(name, before) for name in gone)}, which is no longer taken"
    return refusal


def _placed(name: str, slots: Sequence[str]) -> str:
    return f"`{name}` (argument {slots.index(name) + 1})" if name in slots else f"`{name}`"


def _shifted(arguments: Arguments, old: Parameters, new: Parameters, language: str) -> str:
    """Says how the arguments of a call that is still accepted reach other parameters than they did."""
    before, after = _slots(old), _slots(new)
    old_names, new_names = {each.name for each in old}, {each.name for each in new}
    for position, was in enumerate(before[: arguments.positional]):
        if position >= len(after):
            return "" if _has(new, "rest") else f"passes `{was.name}`, which is no longer taken by position"
        now = after[position].name
        if now != was.name and ({was.name} & new_names | {now} & old_names) - {"", "_"}:
            return f"argument {position + 1} was `{was.name}` and is now `{now}`"
    if _has(old, "rest") and arguments.positional > len(before) < len(after) and row_of(language).calls.exact_overrides:
        slots = [each.name for each in after]
        return f"lacks required {', '.join(_placed(name, slots) for name in slots if name not in old_names)}"
    any_count = row_of(language).calls.any_count
    if any_count and not arguments.spread and arguments.positional >= sum(each.required for each in before):
        added = [each.name for each in after[max(arguments.positional, len(before)) :] if each.required]
        if added:
            return f"lacks the new {_names(added)}, which will be undefined"
    return ""


def _unlike(own: Parameters, base: Parameters, language: str) -> str:
    own_slots, base_slots = _slots(own), _slots(base)
    rules = row_of(language).calls
    if rules.exact_overrides:
        return "" if len(own) == len(base) else _miscounted(own, base)
    if not rules.shorter_overrides and (lacking := _lacking(own, base)):
        return f"override lacks {_names(lacking)}"
    if rules.any_count:
        return ""
    by_name = {each.name for each in base if each.kind == "keyword" and each.required}
    extra = [] if _has(base, "rest") else own_slots[len(base_slots) :]
    if not rules.shorter_overrides:
        extra += [mine for mine, theirs in zip(own_slots, base_slots, strict=False) if not theirs.required]
    extra += [] if _has(base, "keywords") else [each for each in own if each.kind == "keyword"]
    demanded = [each.name for each in extra if each.required and each.name not in by_name]
    return f"override requires {_names(demanded)}, which the base does not" if demanded else ""


def _miscounted(own: Parameters, base: Parameters) -> str:
    mine, theirs = ([each.name for each in side] for side in (own, base))
    lacking = [name for name in theirs if name not in mine]
    if lacking and all(lacking) and len(lacking) == len(theirs) - len(mine):
        return f"override lacks {', '.join(f'`{name}` (parameter {theirs.index(name) + 1})' for name in lacking)}"
    return f"override takes {counted(len(own), 'parameter')}, the base {len(base)}"


def _lacking(own: Parameters, base: Parameters) -> list[str]:
    """Lists the base's parameters that the override has no way to take."""
    names = {each.name for each in own}
    beyond = [] if _has(own, "rest") else _slots(base)[len(_slots(own)) :]
    unnamed = [each for each in _slots(base) if each.name not in names]
    beyond = unnamed if len(unnamed) == len(beyond) else beyond  # The new parameter need not be the last.
    lacking = [each for each in beyond if each.required or not _has(own, "keywords")]
    if not _has(own, "keywords"):
        lacking += [each for each in base if each.kind == "keyword" and each.name not in names]
    return [each.name for each in lacking]


def _reordered(own: Parameters, old: Parameters, new: Parameters) -> str:
    old_names, new_names = {each.name for each in old}, {each.name for each in new}
    for position, (mine, was, now) in enumerate(zip(_slots(own), _slots(old), _slots(new), strict=False), 1):
        if mine.name == was.name != now.name and (was.name in new_names or now.name in old_names):
            return f"override's parameter {position} is `{mine.name}`, the base's is now `{now.name}`"
    return ""


def _renames(old: Parameters, new: Parameters) -> dict[str, str]:
    """Maps each parameter whose name went to the one that came in the same place."""
    old_names, new_names = {each.name for each in old}, {each.name for each in new}
    return {
        was.name: now.name
        for was, now in zip(old, new, strict=False)
        if was.kind == now.kind and was.name not in new_names and now.name not in old_names
    }


def _slots(parameters: Parameters) -> list[Parameter]:
    return [parameter for parameter in parameters if parameter.kind in ("positional", "either")]


def _has(parameters: Parameters, kind: str) -> bool:
    return any(parameter.kind == kind for parameter in parameters)


def _optional(slots: Parameters) -> bool:
    return not all(slot.required for slot in slots)


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
