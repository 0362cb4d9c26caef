"""Checks path arguments that must name something in the index."""

import os
import posixpath
from difflib import get_close_matches

from hints.quoting import listing, plain
from sidecar.tools.framework.context import ToolContext
from store.code.query.clones import unindexed_clones
from store.errors import SidecarError

SUGGESTED = 4


def indexed_path(context: ToolContext, given: str) -> str:
    """Returns the path of an indexed file, or of a folder that holds one. It is empty for the whole project."""
    path = context.path(given) if given else ""
    if path and not context.code.file(path) and not context.code.files(path):
        raise missing_path(context, given)
    return path


def missing_path(context: ToolContext, given: str) -> SidecarError:
    path = context.path(given)
    if os.path.exists(context.project.absolute(path)):
        message = f"{plain(path)!r} is ignored, empty or not indexed yet. Read it directly."
        return SidecarError(f"{message} {unindexed_clones(context.code)}".rstrip())
    folder, name = posixpath.split(path)
    beside = {"/".join(file.path.split("/")[: path.count("/") + 1]) for file in context.code.files(folder)}
    stem = posixpath.splitext(path)[0]
    near = sorted(each for each in beside if posixpath.splitext(each)[0] == stem)
    near = near + [file.path for file in context.code.files_named(name)] or get_close_matches(path, beside, SUGGESTED)
    advice = f"Did you mean {listing(near, SUGGESTED)}?" if near else "Give a path from the project's root."
    return SidecarError(f"There is no file or folder {plain(path)!r}. {advice}")
