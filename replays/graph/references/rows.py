"""Reads call sites from lines of tab-separated fields, which a program can print without a library for JSON."""

from replays.graph.references.contract import CallSite


def site_of(row: str) -> CallSite:
    """Reads a path, a first line, a line, a name, `resolved` or `unknown`, and the files that define the name.

    The first of those files is the target. The others declare the same thing, as the parts of a partial class do.
    """
    path, first_line, line, name, verdict, *files = row.split("\t")
    targets = [(file, name) for file in dict.fromkeys(files)]
    return CallSite(path, int(first_line), int(line), name, verdict == "resolved", targets[:1], targets[1:])
