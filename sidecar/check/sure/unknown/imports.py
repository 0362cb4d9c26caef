"""Reports the new imports of a name that a module of the project does not offer.

The resolver is loaded only if the import seems to name a file of the project, and no such file shows the name.
"""

import re
from collections.abc import Iterator
from posixpath import basename, normpath

from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.import_forms import IMPORT_FORMS, ImportForm, imported_names, may_offer

_IN_STATEMENT = r"\b(?:import|export|use)\b|^[\w\s,:{}]+$"


def missing_imports(file: EditedFile) -> Iterator[Fault]:
    form = IMPORT_FORMS.get(file.scene.locator.family(file.path))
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
