"""Names the copies of edited lines that were not edited."""

from collections.abc import Iterator
from functools import partial

from hints.companions.paths import role_of
from hints.findings import Finding
from hints.leftovers.twins import copies, patches, probe, reason
from sidecar.check.context import CheckContext
from sidecar.check.likely.leftovers.search import possibility, search_of
from store.code.model.languages import is_peripheral

MAX_PATCHES = 25


def twins(context: CheckContext) -> Iterator[Finding]:
    search = search_of(context)
    wanted = patches(list(search.edits.values()))
    context.skip(max(0, len(wanted) - MAX_PATCHES), "edit", f"for twins, beyond the first {MAX_PATCHES}")
    for patch in wanted[:MAX_PATCHES]:
        # The copies of an edit in the product are sought in the product, and those in an example among examples.
        wanted_paths = partial(_is_code_like, patch.path)
        sources = search.matching(probe(patch), "possible twin", wanted_paths) or [search.edits[patch.path].new]
        for copy in copies(patch, sources, search.edits):
            yield possibility("twin", copy.path, copy.line, reason(patch))


def _is_code_like(edited: str, path: str) -> bool:
    return role_of(path) == "source" and is_peripheral(path) == is_peripheral(edited)
