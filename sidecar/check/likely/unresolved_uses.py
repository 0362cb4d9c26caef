"""Finds the code that may use a changed or removed function, though the graph does not link it to that function.

The sure findings rest on resolved uses, so without this an untyped `thing.save()` would pass as "nothing found".
"""

import re
from collections.abc import Iterator

from hints.findings import Finding
from hints.impact.fit import Parameters, call_misfit, rejection
from sidecar.check.context import CheckContext
from store.code.model.differences import differences
from store.code.model.graph import CALLABLE, Arguments, Definition, Symbol
from store.code.model.languages import CONSTRUCTORS
from store.code.model.text import content_digest

MAX_FUNCTIONS = 12
MAX_NAMED = 5
"""This many places are named for one function, and the rest are counted."""


def unresolved_uses(context: CheckContext) -> Iterator[Finding]:
    changed = list(_changed_functions(context)) if context.code.meta("listed") else []
    for position, (path, old, new) in enumerate(changed):
        if position == MAX_FUNCTIONS or context.is_late:
            cause = "for lack of time" if context.is_late else f"beyond the first {MAX_FUNCTIONS}"
            context.skip(len(changed) - position, "changed function", f"for unresolved uses, {cause}")
            break
        yield from _left_behind(context, path, old, new)


def _changed_functions(context: CheckContext) -> Iterator[tuple[str, Definition, Definition | None]]:
    """Yields those with new parameters, and those whose name is gone from the change. An overload may stand in."""
    present = [each.name for revision in context.revisions.values() for each in revision.new]
    for path, revision in context.revisions.items():
        for _, old, new in differences(revision.old, revision.new):
            if not old or old.kind not in CALLABLE or old.name in CONSTRUCTORS or "override" in old.traits:
                continue
            if revision.old[old.parent].kind in CALLABLE or old.name.startswith("__"):
                continue
            is_alone = sum((each.name, each.parent) == (old.name, new and new.parent) for each in revision.new) == 1
            if (is_alone and old.parameters != new.parameters) if new else old.name not in present:
                yield path, old, new


def _left_behind(context: CheckContext, path: str, old: Definition, new: Definition | None) -> Iterator[Finding]:
    from store.code.search.sighting_points import LIKELY  # A hook seldom gets this far.
    from store.code.search.sightings import QUICK, sightings

    code, language = context.code, context.locator.language(path)
    symbol = code.symbol(path, old.key) if new else _stand_in(context, path, old)
    if symbol is None:
        return

    def fits(arguments: Arguments) -> bool:
        return not rejection(arguments, old.parameters or (), language)

    has_namesake = any(each != path for each in code.defining(old.name))
    named = 0
    found = sightings(code, symbol, QUICK, None if new else (), fits)
    if not new or not _only_adds_options(old.parameters or (), new.parameters or ()):
        context.skip(found.unsearched, "file", f"that may use the name `{old.name}`")
        context.skip(found.total - len(found.places), "unresolved use", f"of the name `{old.name}`")
    for place in found.places:
        if new:
            misfit = call_misfit(place.arguments, old.parameters, new.parameters or (), language)
            reason = misfit and f"may call `{old.name}` ({path}), which has new parameters: {misfit}"
        else:
            is_use = place.form == "code" and not has_namesake and (not place.arguments or fits(place.arguments))
            is_use = is_use and not _is_newly_spelt(context, place.path, place.line, old.name)
            reason = f"may use `{old.name}`, which was removed from {path}" * is_use
        if reason and place.points >= LIKELY and named < MAX_NAMED and _is_indexed_as_saved(context, place.path):
            named += 1
            yield Finding("unresolved_use", False, place.path, place.line, reason)
        elif reason:
            context.skip(1, "unresolved use", f"of the name `{old.name}`")


def _is_newly_spelt(context: CheckContext, path: str, line: int, name: str) -> bool:
    """Says whether the change itself first wrote a name on its receiver. That means a namesake, as of a library."""
    file = next((each for each in context.change.files if each.path == path and each.old is not None), None)
    if file is None:
        return False
    use = re.compile(rf"\b\w+(?:\.|->|::){re.escape(name)}(?!\w)")
    written = use.findall("".join(file.new_text.split("\n")[line - 1 : line]))
    return bool(written) and set(written).isdisjoint(use.findall(file.old_text))


def _only_adds_options(old: Parameters, new: Parameters) -> bool:
    return new[: len(old)] == old and not any(parameter.required for parameter in new[len(old) :])


def _stand_in(context: CheckContext, path: str, old: Definition) -> Symbol:
    """Makes a symbol of a definition that is gone. It has no lines, since others now stand on them."""
    file = context.code.file(path)
    return Symbol.unindexed(path, old._replace(line=0, start_line=0, end_line=0), bool(file and file.is_test))


def _is_indexed_as_saved(context: CheckContext, path: str) -> bool:
    file, data = context.code.file(path), context.locator.content(path)
    return bool(file and data is not None and file.digest == content_digest(data))
