"""Decides whether a module is known in full, so that a name which it does not show cannot be imported from it."""

import os
import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from sidecar.check.sure.changes import module_word
from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.import_forms import ImportedName, ImportForm, imported_names, may_offer
from sidecar.check.sure.unknown.mentions import NameSearch, OutOfTimeError, nearest_name
from sidecar.check.sure.unknown.openings import OPENINGS
from store.code.languages.registry import parse
from store.code.model.languages import is_manifest, language_of, row_of
from store.code.resolution.absences import Ancestor

_TRIED = r"ImportError|ModuleNotFound|except(?: Exception)?:"
_BUILT = r"_.*|\w+_pb2\w*|version"
"""A package's submodule of such a name is often made by a build, and absent from a fresh checkout."""


def import_faults(file: EditedFile, form: ImportForm, imported: Sequence[ImportedName]) -> Iterator[Fault]:
    if file.root.has_error:
        return
    for each in imported:
        modules = file.scene.resolver.absences(file.path).lacking_modules(each.name, each.line)
        if not modules or _is_tolerated(file, form, each):
            continue
        mentions = NameSearch(file, each.name)
        try:
            if all(_is_closed(mentions, form, module) for module in modules) and not _may_be_library(file, each):
                yield Fault("missing_member", each.line, _reason(mentions, modules))
        except OutOfTimeError:
            yield from file.unjudged(each.name)


def _reason(mentions: NameSearch, modules: Sequence[Ancestor]) -> str:
    name, path = mentions.name, modules[0].path
    if path in mentions.homes:
        return f"`{name}` is not exported by {path}"
    similar = nearest_name(name, [member for each in modules for member in each.members])
    hint = f"; did you mean `{similar}`?" * bool(similar)
    return f"`{name}` is not in {path}" + (f"; see {mentions.homes[0]}" if len(mentions.homes) == 1 else hint)


def _is_tolerated(file: EditedFile, form: ImportForm, imported: ImportedName) -> bool:
    """Tells whether an import is only tried, is silenced, or was there before."""
    above = (
        line for line in range(imported.line, 0, -1) if re.search(r"\b(?:import|export|use)\b", file.lines[line - 1])
    )
    start = next(above, imported.line)
    is_tried = file.lines[start - 1][:1].isspace() and re.search(_TRIED, file.text)
    if is_tried or file.is_silenced(start) or file.is_silenced(imported.line):
        return True
    old = (each for statement in re.finditer(form.statement, file.old_text) for each in imported_names(statement))
    return imported.name not in file.known_names and imported in (each._replace(line=imported.line) for each in old)


def _is_closed(mentions: NameSearch, form: ImportForm, module: Ancestor) -> bool:
    file, name, language = mentions.file, mentions.name, language_of(module.path)
    source, conventions = file.scene.codebase.text(module.path) or "", row_of(language).conventions
    if language not in OPENINGS or module.path.endswith(conventions.declaration_files) or module.path == file.path:
        return False
    openings = OPENINGS[language]
    if re.search(openings.open_import or openings.open_module, source.replace(form.wildcard, "")):
        return False
    is_blank = not module.members and form.wildcard not in source and basename(module.path) != conventions.package_file
    if is_blank or parse(language, source.encode("utf-8", "replace")).root_node.has_error:
        return False
    # Another platform's version of the module, its stub or its mock may be the one that is meant.
    twins = (text for path, text in mentions.texts.items() if module_word(path) == module_word(module.path))
    if any(may_offer(form, text, name) for text in (source, *twins)) or mentions.matches(openings.added_export):
        return False
    if basename(module.path) != conventions.package_file:
        return True
    beside = os.listdir(os.path.join(file.scene.locator.root, dirname(module.path)))
    return not re.fullmatch(_BUILT, name) and all(each.partition(".")[0] != name for each in beside)


def _may_be_library(file: EditedFile, imported: ImportedName) -> bool:
    """Tells whether a plain module name is also that of a library, which a file of the project only seems to hide."""
    codebase, module = file.scene.codebase, imported.module
    if not module.isidentifier() or module in ("crate", "super"):
        return False
    listed = (path for path in codebase.paths if is_manifest(path) or "requirements" in path)
    wanted = rf"""(?im)(?:^|["' ]){module.replace("_", "[-_]")}(?:\s*[<>=~!\[;]|["'],|$)"""
    namesakes = (path for path in codebase.paths if basename(path).partition(".")[0] == module)
    return any(re.search(wanted, codebase.text(path) or "") for path in listed) or any(
        re.search(rf"(?m)^(?:from|import) {module}\b", codebase.text(path) or "") for path in namesakes
    )
