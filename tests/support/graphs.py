"""Resolves a project held in one string, and shows its edges as text."""

from functools import cache

from store.code.languages.registry import extract, load_language
from store.code.model import facts
from store.code.model.languages import language_of
from store.code.resolution.resolver import Resolver
from tests.support.projects import split_files


class Files:
    """A codebase in memory. Facts pass through their stored form, as they do in the index."""

    def __init__(self, files):
        self.paths = split_files(files) if isinstance(files, str) else files

    def facts(self, path):
        return _facts(language_of(path), self.paths[path])

    def defining(self, name):
        return [path for path in self.paths if language_of(path) and name.rstrip("!") in self.paths[path]]

    def text(self, path):
        return self.paths.get(path)


def edges(text, *kinds):
    """One line for each pair of definitions, as `path:key -> path:key`; calls, unless other kinds are named.

    With several kinds, each line has its kind for an arrow. A `possible` edge ends in a question mark.
    """
    lines = {}
    for path, definitions, resolution in _resolved(text):
        for link in resolution.links:
            if link.kind in (kinds or ("calls",)):
                arrow = link.kind if len(kinds) > 1 else "->"
                source, target = _place(path, definitions[link.source].key), _place(link.target_path, link.target_key)
                lines[f"{source} {arrow} {target}{'?' * (link.confidence == 'possible')}"] = None
    return list(lines)


def callees(text, path):
    """One line for each definition in a file that calls something, with the keys of what it calls."""
    found = {}
    for source, _, target in (line.partition(" -> ") for line in edges(text) if line.startswith(f"{path}:")):
        found.setdefault(source.partition(":")[2], []).append(target.partition(":")[2])
    return [f"{source}: {' '.join(targets)}" for source, targets in found.items()]


def served(text):
    """One line for each route, with the definitions that it calls or names."""
    lines = []
    for _, definitions, resolution in _resolved(text):
        for position, route in (each for each in enumerate(definitions) if each[1].kind == "route"):
            links = (each for each in resolution.links if each.source == position)
            lines.append(" ".join([route.name, *dict.fromkeys(f"{each.kind} {each.target_key}" for each in links)]))
    return lines


def unresolved(text):
    """The calls and imports that lead nowhere, each with the module or class that lacks the name, if one does."""
    return [
        f"{_place(path, definitions[loose.source].key)} {loose.kind} {loose.name}"
        + (f", missing from {_place(*loose.missing_from)}" if loose.missing_from else "")
        for path, definitions, resolution in _resolved(text)
        for loose in resolution.loose
        if loose.kind != "references"
    ]


@cache
def _facts(language, source):
    return facts.decode(facts.encode(extract(language, source.encode())))


def described(text):
    """Each definition's line, kind, key and signature, then its parameters and doc. `-` marks a private one."""
    lines = []
    for each in (each for _, definitions, _ in _resolved(text) for each in definitions[1:]):
        kind, key = "test " * each.is_test + each.kind, "-" * (not each.exported) + each.key
        lines.append(f"{each.line} {kind} {key}: {each.signature}")
        parameters = ", ".join(f"{one.name} {one.kind}{'?' * (not one.required)}" for one in each.parameters or ())
        lines += [f"  {detail}" for detail in (parameters, each.doc) if detail]
    return lines


def _resolved(text):
    files = Files(text)
    resolver = Resolver(files, load_language)
    return [(path, files.facts(path).definitions, resolver.resolve(path)) for path in files.paths if language_of(path)]


def _place(path, key):
    return f"{path}:{key}" if key else path
