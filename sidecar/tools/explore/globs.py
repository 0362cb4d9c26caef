"""Lists the files that a glob matches, for an agent that gives `explore` one in place of a path."""

import re

from sidecar.tools.framework.context import ToolContext
from store.code.model.graph import File

GLOB = re.compile(r"(?=.*\*)(?=.*[./])[\w@./*-]{2,200}")
MAX_STARS = 6


def matching_files(context: ToolContext, asked: str) -> list[File]:
    """Returns the files by path. As in `.gitignore`, a glob without a slash matches a name in any folder."""
    glob = asked.strip("`'\"").removeprefix("./")
    if not GLOB.fullmatch(glob) or glob.count("*") > MAX_STARS:
        return []
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    parts = re.split(r"(\*\*/?|\*)", glob if "/" in glob else f"**/{glob}")
    pattern = re.compile("".join(wildcards.get(part, re.escape(part)) for part in parts))
    return sorted((file for file in context.code.files() if pattern.fullmatch(file.path)), key=lambda file: file.path)
