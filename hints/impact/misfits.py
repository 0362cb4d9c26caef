"""Finds which uses in one freshly resolved file no longer fit a symbol that has changed or gone."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from hints.impact.checksums import checksum_at
from hints.impact.fit import Parameters, call_misfit, override_misfit, rejection
from store.code.model.graph import Arguments, Definition, Link, Resolution, plain_key
from store.code.model.languages import row_of
from store.sessions.events import Misfit, Reshaped

DECORATED = Arguments(positional=1)
"""This is what a decorator without brackets is called with."""
_USES = {"calls": "calls it", "imports": "imports it", "inherits": "extends it", "overrides": "overrides it"}


class User(NamedTuple):
    """Describes a file that may use the symbol, as it is now."""

    path: str
    digest: str
    language: str
    lines: Sequence[str]
    definitions: Sequence[Definition]
    resolution: Resolution
    free: Collection[str]
    """Holds the names that it uses and neither defines nor imports."""
    edited: Collection[str] | None
    """Holds the keys that the session has changed in the file. It is None if the session wrote all of it."""

    def misfit(self, line: int, reason: str) -> Misfit:
        return Misfit(self.path, line, reason, self.checksum(line), self.digest)

    def checksum(self, line: int) -> int:
        return checksum_at(self.lines, line)


def signature_misfits(
    user: User, change: Reshaped, present: Sequence[Parameters], heirs: Collection[tuple[str, str]]
) -> Iterator[Misfit]:
    """Yields the calls and overrides in a file that do not fit a symbol's new parameters.

    `present` has the parameters of each overload, and `heirs` the methods known to override the symbol.
    """
    for link in user.resolution.links:
        target = (link.target_path, plain_key(link.target_key))
        is_direct = target == (change.path, change.key)
        reason = ""
        if link.confidence == "resolved" and is_direct and (arguments := _passed(user, link)):
            reason = _call_reason(user, link, arguments, change, present)
        elif link.confidence == "resolved" and link.kind == "overrides" and (is_direct or target in heirs):
            reason = _override_reason(user.definitions[link.source], user.language, change, present)
        if reason:
            yield user.misfit(link.line, reason)


def base_misfit_reason(method: Definition, change: Reshaped, base: Definition, language: str) -> str:
    """Says why a method whose own parameters have changed no longer stands in for its base.

    The result is empty when it still does.
    """
    if base.parameters is None:
        return ""
    was, now = (
        override_misfit(method.name, own, None, base.parameters, language)
        for own in (change.earlier[0], method.parameters)
    )
    return "" if was or not now else f"{now} (its base is `{base.key}`)"


def removal_misfits(user: User, change: Reshaped, before: Sequence[Link]) -> Iterator[Misfit]:
    """Yields the uses in a file of a symbol that has been removed.

    `before` has the file's links in a codebase where the symbol still stands, if that is known.
    """
    owner, _, name = change.key.rpartition(".")
    reached = {
        link.line: _USES.get(link.kind, "uses it")
        for link in before
        if link.confidence == "resolved" and link.target_path == change.path
        if plain_key(link.target_key) == change.key or (not change.key and link.kind == "imports")
    }
    if listed := {misfit.checksum: misfit.reason for misfit in change.misfits if misfit.path == user.path}:
        lines = range(1, len(user.lines) + 1)
        reached |= {line: listed[checksum] for line in lines if (checksum := user.checksum(line)) in listed}
    loose = [use for use in user.resolution.loose if use.name == name]
    reached |= {use.line: _USES.get(use.kind, "uses it") for use in loose if use.missing_from == (change.path, owner)}
    unresolved = {use.line for use in loose}
    if name in user.free:  # The resolver takes a free name that leads nowhere for one of the language's own.
        bound = {link.line for link in user.resolution.links if plain_key(link.target_key).split(".")[-1] == name}
        unresolved |= {line for line in reached if name in "".join(user.lines[line - 1 : line])} - bound
    linked = {(link.line, _USES.get(link.kind)) for link in user.resolution.links}
    for line, reason in sorted(reached.items()):
        if not change.key or (reason == _USES["overrides"] and change.successor):
            # Neither leaves a trace: the import now looks external, and the method like any other.
            is_broken = (line, reason) not in linked
        else:
            is_broken = line in unresolved
        if is_broken:
            yield user.misfit(line, reason)


def _passed(user: User, link: Link) -> Arguments | None:
    if link.kind != "references":
        return link.arguments if link.kind == "calls" else None
    line = "".join(user.lines[link.line - 1 : link.line]).partition("#")[0].strip()
    is_decorator = line.startswith("@") and "(" not in line and row_of(user.language).calls.bare_decorators
    return DECORATED if is_decorator else None


def _call_reason(user: User, link: Link, arguments: Arguments, change: Reshaped, present: Sequence[Parameters]) -> str:
    refusals = [rejection(arguments, parameters, user.language) for parameters in present]
    is_rewritten = _is_rewritten(user, link, change)
    if len(present) > 1 and not all(refusals):
        return ""
    written_for = next((old for old in change.earlier if not rejection(arguments, old, user.language)), None)
    if written_for is None:
        return refusals[0] if is_rewritten else ""
    if is_rewritten and not refusals[0] and arguments.positional >= _required_slots(present[0], arguments):
        return ""  # Its shape cannot show whether its arguments were put in the new order; trust that they were.
    return call_misfit(arguments, written_for, present[0], user.language)


def _required_slots(parameters: Parameters, arguments: Arguments) -> int:
    """Counts the arguments that a call must pass by position.

    This matters only in a language that lets a call leave them out.
    """
    needed = [each for each in parameters if each.required and each.name not in arguments.keywords]
    return 0 if arguments.spread else len(needed)


def _override_reason(method: Definition, language: str, change: Reshaped, present: Sequence[Parameters]) -> str:
    if len(present) > 1:
        return ""
    reasons = (override_misfit(method.name, method.parameters, old, present[0], language) for old in change.earlier)
    return next(filter(None, reasons), "")


def _is_rewritten(user: User, link: Link, change: Reshaped) -> bool:
    """Tells whether the agent wrote this call with the change in mind."""
    if listed := {misfit.checksum for misfit in change.misfits if misfit.path == user.path}:
        return user.checksum(link.line) not in listed
    key = user.definitions[link.source].key
    return user.edited is None or any(f"{key}.".startswith(f"{edited}.") for edited in user.edited)
