"""Reports the new imports of a name that a module of the project does not offer.

The resolver is loaded only if the import seems to name a file of the project, and no such file shows the name.
"""

import re
import sys
from collections.abc import Callable, Iterator
from posixpath import basename, dirname, join, normpath

from sidecar.check.sure.file_checks import EditedFile, Fault
from store.code.model.languages import language_family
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
_IN_STATEMENT = r"\b(?:import|export|use)\b|^[\w\s,:{}]+$"
_ITEM = r"(?:type )?(?P<path>(?:\w+::)*)(?P<name>[\w$]+|[{*])(?: as [\w$]+)?|\}"


class ImportedName(NamedTuple):
    name: str
    line: int
    module: str


def missing_imports(file: EditedFile) -> Iterator[Fault]:
    form = IMPORT_FORMS.get(language_family(file.path))
    lines = file.added_lines | file.known_lines if form else set()
    if form is None or not any(re.search(_IN_STATEMENT, file.lines[line - 1]) for line in lines):
        return
    doubtful = []
    for statement in re.finditer(form.statement, file.text):
        names = [each for each in imported_names(statement) if each.line in lines]
        texts = {module: _module_texts(file, form, module) for module in {each.module for each in names}}
        doubtful += [each for each in names if not _may_be_offered(file, form, each.name, texts[each.module])]
    if doubtful and not file.is_fixture:
        from sidecar.check.sure.unknown.exports import import_faults

        yield from import_faults(file, form, doubtful)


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


def _module_texts(file: EditedFile, form: ImportForm, module: str) -> list[str]:
    """Reads the files that an import may mean, as far as their paths tell."""
    scene, paths = file.scene, set()
    for tail in (normpath(stem + ending) for stem in form.stems(file.path, module) for ending in form.endings):
        indexed = () if module.startswith(".") else scene.code.files_named(basename(tail))
        known = (tail, *(each.path for each in indexed), *scene.revisions)
        paths |= {path for path in known if f"/{path}".endswith(f"/{tail}") and not path.startswith("..")}
    contents = (scene.locator.content(path) for path in paths - {file.path})
    return [data.decode(errors="replace") for data in contents if data is not None]


def _may_be_offered(file: EditedFile, form: ImportForm, name: str, texts: list[str]) -> bool:
    code = file.scene.code
    if not texts or any(may_offer(form, text, name) for text in texts):
        return True
    passed_on = code.symbols_named(name) if any(form.wildcard in text for text in texts) else ()
    if any(each.exported and each.key for each in passed_on):
        return True
    return form.offered == "NAME" and bool(code.files_named(name + form.endings[0]))  # It may be a submodule.
