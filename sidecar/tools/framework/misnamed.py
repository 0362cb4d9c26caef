"""Finds what the caller meant by an argument's name that a tool does not have."""

import re
from collections.abc import Sequence

OTHER_NAMES = {
    "area": "query q question search text term keyword keywords pattern name symbol path file file_path folder",
    "symbol": "name symbol_name qualified_name function method class query",
    "path": "file file_path filepath filename folder directory dir",
    "text": "note content",
    "search": "query q",
    "kind": "type",
    "query": "kind query_type",
    "hops": "depth max_depth",
}
"""Holds, for an argument, the names by which other tools know the same thing."""
MISTYPED = 0.82
"""Two swapped letters in `symbol` are above this likeness, and `min_tokens` for `max_tokens` is below it."""


def meant(name: str, known: Sequence[str]) -> str | None:
    """Returns the one known name that `name` evidently stands for."""
    from difflib import get_close_matches

    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name[:80]).replace("-", "_").lower().lstrip("_")
    # A different first letter is more often the opposite, as in `exclude_tests`, than a slip.
    alike = [each for each in known if each[:1] == name[:1]]
    for found in (
        [each for each in known if each == name or each.endswith(f"_{name}")],
        [each for each in known if name in OTHER_NAMES.get(each, "").split()],
        get_close_matches(name, alike, cutoff=MISTYPED),
        [each for each in alike if sorted(each) == sorted(name)],  # In a short name, one swap is below that likeness.
    ):
        if found:
            return found[0] if len(found) == 1 else None
    return None
