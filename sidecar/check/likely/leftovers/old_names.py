"""Names the strings, templates, settings and docs that still spell a name which the change has retired."""

from collections.abc import Iterator
from functools import partial

from hints.findings import Finding
from hints.leftovers.mentions import probes, reason, stale_mentions
from hints.leftovers.retired import MAX_LINES, OldName, retired_names, unread_lines
from sidecar.check.context import CheckContext
from sidecar.check.likely.leftovers.search import LeftoverSearch, possibility, search_of
from store.code.model.languages import language_of, row_of

METHODS = ("", "GET ", "POST ", "PUT ", "PATCH ", "DELETE ")
"""How the name of a route's symbol may begin."""
MAX_NAMES = 30
MAX_PLACES = 40
"""Of one name."""


def old_names(context: CheckContext) -> Iterator[Finding]:
    search = search_of(context)
    names = [name for edit in search.edits.values() for name in retired_names(edit)]
    names.sort(key=lambda name: (not name.successor, name.kind == "import", not name.is_compound))
    context.skip(max(0, len(names) - MAX_NAMES), "old name", f"beyond the first {MAX_NAMES}")
    unread = sum(map(unread_lines, search.edits.values()))
    context.skip(unread, "removed line", f"for old names, beyond {MAX_LINES} in a file")
    for name in names[:MAX_NAMES]:
        places = _places(context, search, name)
        context.skip(max(0, len(places) - MAX_PLACES), "place", f"with an old name, beyond {MAX_PLACES} for each name")
        for (path, line), spelling in list(places.items())[:MAX_PLACES]:
            yield possibility("old_name", path, line, reason(name, spelling))


def _places(context: CheckContext, search: LeftoverSearch, name: OldName) -> dict[tuple[str, int], str]:
    is_defined = name.kind in ("symbol", "member") and _is_defined(context, search, name.spelling)
    if name.kind == "route":
        is_defined = any(_is_defined(context, search, method + name.spelling) for method in METHODS)
    elif is_defined and _is_still_reachable(search, name):
        return {}
    if name.kind == "variable":
        paths = (file.path for file in context.code.files_named(name.owner.rpartition("/")[2]))
        sources = list(filter(None, map(search.source, paths)))
    else:
        sources = search.matching(probes(name, is_defined=is_defined), "old name", partial(_can_refer, name.path)) or []
    mentions = stale_mentions(name, sources, search.edits, is_defined=is_defined)
    if mentions and name.kind in ("key", "environment", "route") and name.successor and _was_known(search, name):
        if name.kind == "route":
            return {}
        mentions = stale_mentions(name._replace(successor=""), sources, search.edits, is_defined=False)
    return {(mention.source.path, mention.line): mention.spelling for mention in mentions}


def _can_refer(defining: str, path: str) -> bool:
    """Says whether a file can mean the name. Those of an example or a benchmark mean nothing outside its folder."""
    top = defining.partition("/")[0]
    return not top.startswith(("example", "sample", "bench")) or path.startswith(f"{top}/")


def _is_defined(context: CheckContext, search: LeftoverSearch, name: str) -> bool:
    """Says whether the project still defines a name.

    The index may be behind, so it is believed only about the files that the change does not touch.
    """
    if any(each.name == name for edit in search.edits.values() for each in edit.new_definitions):
        return True
    return any(
        path not in search.edits or search.edits[path].new.role != "source" for path in context.code.defining(name)
    )


def _is_still_reachable(search: LeftoverSearch, name: OldName) -> bool:
    """Tells whether the old owner may still offer a name that is defined elsewhere: by inheritance or its package."""
    edit = search.edits[name.path]
    if name.kind == "symbol":
        return not row_of(language_of(name.path)).conventions.package_file or "import *" in edit.new.text
    owners = [each.signature for each in edit.new_definitions if each.name == name.owner]
    may_inherit = not owners or not owners[0].endswith(name.owner) or "partial " in owners[0]
    return may_inherit and not name.successor


def _was_known(search: LeftoverSearch, name: OldName) -> bool:
    """Tells whether other code had the successor already. Then the line has chosen another name, not renamed one."""
    sources = search.matching([[name.successor]], "old name")
    if sources is None:
        return True
    before = (search.edits[source.path].old if source.path in search.edits else source for source in sources)
    return any(source.role == "source" and source.spells(name.successor) for source in before)
