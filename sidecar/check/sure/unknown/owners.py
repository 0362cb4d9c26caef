"""Decides whether a type that lacks a member is known in full, so that nothing else can supply that member."""

import re
from collections.abc import Iterator, Mapping
from posixpath import dirname

from sidecar.check.sure.file_checks import EditedFile, Fault
from sidecar.check.sure.unknown.builtins import bases_without
from sidecar.check.sure.unknown.mentions import NameSearch, OutOfTimeError, nearest_name
from sidecar.check.sure.unknown.occurrences import Occurrences
from sidecar.check.sure.unknown.openings import OPENINGS, Openings
from sidecar.check.sure.unknown.packaged import has_all_parts, is_project_package
from store.code.languages.registry import load_language, parse
from store.code.model.languages import is_test, language_of
from store.code.resolution.absences import Absence, Ancestor

_HEIR = r"(?m)(?:^\s*class\s+\w+[^\n{:]*[(,<]|\b(?:extends|implements|include|extend|prepend)\b)[^\n{]*\bOWNER\b"
_CHOICE = r" if | or | and |\?|\||&"


def member_faults(file: EditedFile, wanted: Mapping[str, set[int]]) -> Iterator[Fault]:
    language = file.language
    if file.root.has_error:
        return
    searches = {name: NameSearch(file, name) for name in wanted}
    for absence in file.scene.resolver.absences(file.path).members(wanted):
        name, line, owner = absence.name, absence.line, absence.lineage[0]
        if line not in wanted[name] or file.is_silenced(line) or language_of(owner.path) not in OPENINGS:
            continue
        if not re.search(rf"[.>:]{name}\b", file.lines[line - 1]) or _is_bare_too(file.lines[line - 1], name):
            continue
        mentions = searches[name]
        openings = OPENINGS["javascript" if language_of(owner.path) == "javascript" else language]
        try:
            similar = _similar_member(mentions, absence)
            is_sure = _is_sure(mentions, absence, openings, similar)
        except OutOfTimeError:
            yield from file.unjudged(name)
            continue
        if is_sure and (name in file.known_names or not re.search(rf"[.>:]{name}\b", file.old_text)):
            subject = f"`{owner.definition.name}` ({owner.path})" if owner.definition.key else owner.path
            subject = (
                f"the package in {dirname(owner.path) or '.'}"
                if openings.folder_modules and absence.access == "module"
                else subject
            )
            yield Fault(
                "missing_member", line, f"`{name}` is not in {subject}" + f"; did you mean `{similar}`?" * bool(similar)
            )


def _similar_member(mentions: NameSearch, absence: Absence) -> str:
    """Returns the member for which the name may be a slip. In Go and Rust, any file may hold a type's methods."""
    owner = absence.lineage[0]
    pattern = OPENINGS[language_of(owner.path)].detached_methods
    similar = nearest_name(mentions.name, [member for each in absence.lineage for member in each.members])
    if similar or not (absence.is_called and owner.definition.key and pattern):
        return similar
    methods = {name for _, source in mentions.containing(owner.definition.name) for name in re.findall(pattern, source)}
    similar = nearest_name(mentions.name, sorted(methods))
    return similar if mentions.file.scene.resolver.offered((owner.path, owner.definition.key), similar) else ""


def _is_bare_too(line: str, name: str) -> bool:
    return re.search(rf"(?<![\w.>:$]){name}\b", line) is not None


def _is_sure(mentions: NameSearch, absence: Absence, openings: Openings, similar: str) -> bool:
    file, name = mentions.file, absence.name
    if name.startswith("__") or re.fullmatch(openings.implicit, name) or name in openings.universal.split():
        return False
    if not all(_is_closed(file, each, openings, absence) for each in absence.lineage):
        return False
    if mentions.is_in_generated_code or (openings.added and mentions.matches(openings.added)):
        return False
    if absence.access == "module":
        return _is_absent_from_module(mentions, absence.lineage[0])
    if any(_is_spelt_in(file, each, mentions) for each in absence.lineage):
        return False
    is_slip = bool(similar) and not mentions.texts
    if openings.extensible and absence.is_called and not is_slip and not _has_no_extensions(mentions, openings):
        return False
    if openings.is_typed:
        return is_slip or absence.access != "inferred"
    if re.search(
        rf"\b(?:hasattr|respond_to\?|method_exists|property_exists|isset)\W.*{name}|AttributeError", file.text
    ):
        return False
    if absence.access in ("self", "declared") and not is_slip and _may_be_subtype(mentions, absence):
        return False
    return (
        is_slip
        or absence.access in ("self", "class")
        or (absence.access != "inferred" and _is_bound_once(file, absence))
    )


def _is_closed(file: EditedFile, ancestor: Ancestor, openings: Openings, absence: Absence) -> bool:
    """Tells whether the declaration of a type or a module shows all its members."""
    if absence.access != "module":
        return is_closed_type(file, ancestor, openings, absence.name)
    source = _clean_source(file, ancestor)
    pattern = (not ancestor.definition.key and openings.open_file_module) or openings.open_module
    return source is not None and not ancestor.foreign_bases and not re.search(pattern, source)


def _clean_source(file: EditedFile, ancestor: Ancestor) -> str | None:
    source = file.scene.codebase.text(ancestor.path) or ""
    has_error = parse(language_of(ancestor.path), source.encode("utf-8", "replace")).root_node.has_error
    return None if has_error or not ancestor.definition.end_line else source


def is_closed_type(file: EditedFile, ancestor: Ancestor, openings: Openings, member: str) -> bool:
    """Tells whether a type can have a member of this name only by declaring it."""
    source, definition = _clean_source(file, ancestor), ancestor.definition
    if source is None:
        return False
    body = "\n".join(source.split("\n")[definition.start_line - 1 : definition.end_line])
    decorators = (
        re.sub(r"\(.*", "", each, flags=re.DOTALL).strip("@#[]").rpartition(".")[2] for each in definition.decorators
    )
    if not definition.key or re.search(openings.open_type, body) or re.search(openings.open_file, source):
        return False
    if "partial" in definition.signature.split() and not has_all_parts(file, definition.name):
        return False
    if openings.passive_decorators and not set(decorators) <= set(openings.passive_decorators.split()):
        return False
    head = re.split(r"\{|:\s*\n", body[max(0, body.find(definition.name)) :])[0]
    inert = bases_without(language_of(ancestor.path), member)
    return sum(each not in inert for each in ancestor.foreign_bases) <= len(re.findall(openings.empty_bases, head))


def _is_spelt_in(file: EditedFile, ancestor: Ancestor, mentions: NameSearch) -> bool:
    """Tells whether a type's own text has the name other than as a use, in some form that the facts may not hold."""
    lines = (file.scene.codebase.text(ancestor.path) or "").split("\n")
    body = "\n".join(lines[ancestor.definition.start_line - 1 : ancestor.definition.end_line])
    return re.search(rf"(?<![\w.>])(?<!::){mentions.name}\b", body) is not None


def _is_absent_from_module(mentions: NameSearch, module: Ancestor) -> bool:
    """Tells whether the module's own text, or in Go its folder's, does not so much as spell the name."""
    language = language_of(module.path)
    if OPENINGS[language].folder_modules:
        return not any(dirname(path) == dirname(module.path) for path in mentions.texts)
    if load_language(language).shared_names:
        return not mentions.texts
    is_submodule = any(f"/{mentions.name}" in f"/{path}" for path in mentions.file.scene.codebase.paths)
    return module.path not in (*mentions.texts, mentions.file.path) and not is_submodule


def _has_no_extensions(mentions: NameSearch, openings: Openings) -> bool:
    """Tells whether a method cannot be a library's extension: the file imports none, and no other file calls it."""
    is_own = any(each.kind == "method" for _, each in mentions.definitions)
    if not is_own and (mentions.texts or is_test(mentions.file.path)):
        return False
    sources = [mentions.file.text, *(source for _, source in mentions.containing("global using"))]
    packages = {package for source in sources for package in re.findall(openings.extensible, source)}
    return all(package and is_project_package(mentions, package) for package in packages)


def _may_be_subtype(mentions: NameSearch, absence: Absence) -> bool:
    """Tells whether the value may be of a subclass, or of a class that mixes this one in, that has the member."""
    owner = absence.lineage[0].definition
    if re.search(r"Mixin|Base|Abstract|Protocol|\b(?:abstract|trait|module|interface)\b", owner.signature):
        return True
    pattern = _HEIR.replace("OWNER", re.escape(owner.name))
    return any(re.search(pattern, source) for _, source in mentions.containing(owner.name))


def _is_bound_once(file: EditedFile, absence: Absence) -> bool:
    """Tells whether the receiver has one plain origin. The facts leave out the alternatives that they cannot follow."""
    row = absence.line - 1
    found = re.search(rf"(?<![\w.>$])(\$?\w+)(\([^()]*\))?\)?(?:\.|->){absence.name}\b", file.lines[row])
    if not found or found[2]:
        return bool(found) and absence.access == "new"
    language = file.language
    if OPENINGS[language].assignments_bind:
        origins = re.findall(
            rf"(?m)^.*(?:(?<![\w$]){re.escape(found[1])}\s*(?:\|\||\?\?)?=(?!=)|\b(?:def"
            rf"|function)\b.*{re.escape(found[1])}\b).*",
            file.text,
        )
    else:
        use = file.root.descendant_for_point_range((row, found.start()), (row, found.start())) or file.root
        bindings = Occurrences(language, file.source, file.root).bindings_near(found[1], use)
        if any(each.parent and each.parent.type in ("default_parameter", "assignment_pattern") for each in bindings):
            return False
        origins = [file.lines[each.start_point.row] for each in bindings]
    is_narrowed = absence.access == "declared" and re.search(
        rf"\w\({re.escape(found[1])}[,)]|{re.escape(found[1])} instanceof|match {found[1]}", file.text
    )
    return (
        len(origins) == 1
        and not re.search(_CHOICE, origins[0])
        and not (is_narrowed and _is_defined_at_all(file, absence))
    )


def _is_defined_at_all(file: EditedFile, absence: Absence) -> bool:
    return bool(file.scene.code.defining(absence.name))
