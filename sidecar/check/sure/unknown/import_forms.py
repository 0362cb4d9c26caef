"""Lists how each language imports names from a module, and reads those names from the text of a statement."""

import re
import sys
from collections.abc import Callable, Iterator
from posixpath import dirname, join, normpath

from store.records import NamedTuple


class ImportForm(NamedTuple):
    """Says how a family of languages imports names from a module."""

    statement: str
    """A pattern with the groups `module` and `names`. A name may have a path of its own, as in `{a::{B, C}, D}`."""
    stems: Callable[[str, str], list[str]]
    """Takes the importing file and the module, and gives how that module's path may end, without `endings`."""
    endings: tuple[str, ...]
    offered: str = "NAME"
    """A pattern for text by which a module may offer the name `NAME`."""
    wildcard: str = ""
    """The text by which a module passes on all the names of another."""


def _python_stems(path: str, module: str) -> list[str]:
    dotted = module.lstrip(".")
    if level := len(module) - len(dotted):
        return [normpath(join(path, *[".."] * level, *dotted.split(".")))]
    return [] if dotted.partition(".")[0] in sys.stdlib_module_names else [dotted.replace(".", "/")]


def _script_stems(path: str, module: str) -> list[str]:
    stem = re.sub(r"\.[cm]?[jt]sx?$", "", module)
    return [normpath(join(dirname(path), stem))] if module.startswith(".") else stem.split("/", 1)[1:]


def _rust_stems(path: str, module: str) -> list[str]:
    first, last = module.partition("::")[0], module.rpartition("::")[2]
    if last in ("crate", "super"):
        return ["lib", "main"] if last == "crate" else [dirname(path), join(dirname(path), "lib")]
    return [] if first in ("std", "core", "alloc") else [last]


IMPORT_FORMS = {
    "python": ImportForm(
        r"(?m)^[ \t]*from (?P<module>[\w.]+) import +(?P<names>\([^)]*|.*)",
        _python_stems,
        (".py", ".pyi", "/__init__.py", "/__init__.pyi"),
        wildcard="import *",
    ),
    "javascript": ImportForm(
        r"""(?m)^(?:import|export)(?: type| \w+,)? \{(?P<names>[^}]*)\}\s*from\s*['"](?P<module>[^'"]+)""",
        _script_stems,
        (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".d.ts", "/index.ts", "/index.tsx", "/index.js"),
        offered=r"\bexport\b(?:(?:[ \t]+[a-z]+\*?)*[ \t]+|(?: type)?\s*\{[^}]*|\s*\* as "
        r"| (?:const|let|var) [^;]*[,{[]\s*)NAME",
        wildcard="export *",
    ),
    "rust": ImportForm(
        r"(?m)^[ \t]*(?:pub\S* )?use (?P<module>\w+)::(?P<names>[^;]*);",
        _rust_stems,
        (".rs", "/mod.rs"),
        wildcard="::*",
    ),
}
_ITEM = r"(?:type )?(?P<path>(?:\w+::)*)(?P<name>[\w$]+|[{*])(?: as [\w$]+)?|\}"


class ImportedName(NamedTuple):
    name: str
    line: int
    module: str


def may_offer(form: ImportForm, source: str, name: str) -> bool:
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    return name in source and re.search(form.offered.replace("NAME", word), source) is not None


def imported_names(statement: re.Match[str]) -> Iterator[ImportedName]:
    first = statement.string.count("\n", 0, statement.start("names")) + 1
    listed, modules = re.sub(r"#.*|//.*|/\*.*?\*/", "", statement["names"]), [statement["module"]]
    for item in re.finditer(_ITEM, listed):
        module = f"{modules[-1]}::{item['path'] or ''}".rstrip(":")
        if item[0] == "}":
            modules = modules[:-1] or modules
        elif item["name"] == "{":
            modules.append(module)
        elif item["name"] not in ("self", "default", "*"):
            yield ImportedName(item["name"], first + listed.count("\n", 0, item.start()), module)
