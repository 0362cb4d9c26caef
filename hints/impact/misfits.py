"""Judges one use of a changed function: what it passes, and what it does with the result.

Each judge gives a `Verdict`, or None when the use fits or its shape hides the answer.
"""

import re
from collections.abc import Callable, Sequence

from hints.impact.contracts import result_count
from hints.impact.fit import Parameters, call_misfit, rejection
from hints.wording import counted
from store.code.model.graph import Arguments, Definition, Handling
from store.code.model.languages import row_of
from store.records import NamedTuple
from store.sessions.events import Contract

DECORATED = Arguments(positional=1)
"""This is what a decorator without brackets is called with."""
_DATA_TYPE = (
    r"(?i)(?:str(?:ing)?|int|long|float|double|decimal|number|bool(?:ean)?|bytes|list|dict|set|tuple|map|array)"
    r"(?:[<\[].*)?\??"
)
_DATA = r"""(?:f?["'\[{]|\d|not |!|(?:len|sum|str|int|bool|list|dict|sorted|round)\(|[\w.]+ (?:[-+*/%<>]|[=!<>]=+) )"""
"""How an expression begins that is surely no function."""


class Verdict(NamedTuple):
    kind: str
    reason: str
    sure: bool = True


def call_verdict(
    arguments: Arguments,
    earlier: Sequence[Parameters],
    present: Sequence[Parameters],
    language: str,
    is_rewritten: Callable[[], bool],
) -> Verdict | None:
    """Judges a call by every parameter list that the function has had. `present` has one for each overload."""
    row = row_of(language)
    refusals = [rejection(arguments, parameters, language) for parameters in present]
    if not present or (len(present) > 1 and not all(refusals)):
        return None
    written_for = next((old for old in earlier if not rejection(arguments, old, language)), None)
    nearest = max(present, key=lambda new: (new not in earlier, len(set(new) & set(written_for or ()))))
    if written_for is None:
        may_spread = row.types.result_lists and arguments.positional == 1
        reason = rejection(arguments, nearest, language)
        return Verdict("call", reason) if reason and not may_spread and is_rewritten() else None
    reason = call_misfit(arguments, written_for, nearest, language)
    if not reason or refusals[0]:
        return Verdict("call", reason) if reason else None
    needed = sum(each.required and each.name not in arguments.keywords for each in nearest)
    if is_rewritten() and (arguments.spread or arguments.positional >= needed):
        return None  # Its shape cannot show whether its arguments were put in the new order; trust that they were.
    return Verdict("call", reason, reason.startswith("argument "))


def property_verdict(old: Contract, new: Definition, source: str) -> Verdict | None:
    """Judges a call of a method that is now a property or a field, whose text is `source`.

    The call still works if the new value is a function.
    """
    declared = re.search(rf"\b{re.escape(new.name)}\??: ([^=;]*)", new.signature)
    written = new.output or (declared[1].strip() if declared else "")
    results = re.findall(r"\breturn (.*)", source)
    is_data = bool(results) and all(re.match(_DATA, each) for each in results)
    if (written and written == old.output) or re.fullmatch(_DATA_TYPE, written) or (is_data and not written):
        return Verdict("property", "calls it")
    may_be_function = re.search(r"=>|->|lambda|function|Callable|Func|Action|partial|bind", source)
    return None if new.kind == "field" or may_be_function else Verdict("property", "calls it", False)


def async_verdict(handling: Handling, language: str) -> Verdict | None:
    """Judges a call of a function that has been made asynchronous."""
    rules = row_of(language).types
    if rules.suspends:
        is_allowed = handling.caller_is_async or handling.in_closure
        return None if is_allowed else Verdict("async", "is called from a function that is not `suspend`")
    own_members = rules.promise_members.split()
    uses = handling.later if handling.outcome == "bound" else ((handling.outcome, handling.member),)
    if handling.is_awaited or any(outcome == "awaited" or member in own_members for outcome, member in uses):
        return None
    is_typed = handling.declared and not re.search(rf"{rules.promises}|^(?:var|Any|object|_)$", handling.declared)
    if is_typed or handling.width > 1 or any(outcome in ("member", "operand") for outcome, _ in uses):
        return Verdict("async", "uses the result without awaiting it")
    if handling.outcome == "returned" and not handling.in_closure:
        return _returned_verdict(handling, language)
    if handling.outcome == "dropped":
        return Verdict("async", "does not await the call", rules.must_await)
    return Verdict("async", "does not await the call", False) if handling.outcome in ("bound", "argument") else None


def _returned_verdict(handling: Handling, language: str) -> Verdict | None:
    rules, reason = row_of(language).types, "returns the result without awaiting it"
    if handling.caller_is_async:
        return None if rules.flattens else Verdict("async", reason)
    if re.search(rules.promises, handling.caller_output):
        return None
    return Verdict("async", reason, handling.caller_output not in ("", "Any", "object", "void"))


def results_verdict(handling: Handling, was: int, count: int, language: str) -> Verdict | None:
    """Judges a call of a function that had `was` results and has `count` now."""
    rules = row_of(language).types
    taken = _results_taken(handling, language)
    if taken is None or taken == count:
        return None
    reason = f"takes {counted(taken, 'result')}, and there {'is' if count == 1 else 'are'} now {count or 'none'}"
    if rules.result_lists:
        is_spread = handling.outcome == "argument" and handling.is_alone and count > 1
        return Verdict("results", reason, not is_spread)
    if taken > 1:
        return Verdict("results", reason) if rules.exact_unpacking or taken > count else None
    is_used = handling.outcome == "operand" or any(outcome == "operand" for outcome, _ in handling.later)
    return Verdict("results", reason, False) if was == 1 and is_used else None


def _results_taken(handling: Handling, language: str) -> int | None:
    if handling.outcome in ("member", "operand", "argument") and not handling.width:
        return 1
    if handling.outcome == "returned" and row_of(language).types.result_lists:
        return result_count(handling.caller_output, language) if handling.is_alone else 1
    return (handling.width if handling.is_alone else 1) or None
