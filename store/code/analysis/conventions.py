"""Pools the languages' conventions. An analysis tries them on every file, since a doubt should spare a symbol."""

import re
from collections.abc import Iterable

from store.code.model.languages import LANGUAGES

_ALL = [row.conventions for row in LANGUAGES.values()]


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


MAIN_FUNCTIONS = _distinct(each.main_function for each in _ALL)
LAUNCHED_FILES = _distinct(name for each in _ALL for name in each.launched_files)
SCRIPT_EXTENSIONS = _distinct(each.script_extension for each in _ALL)
PACKAGE_FILES = _distinct(each.package_file for each in _ALL)
DECLARATION_FILES = _distinct(ending for each in _ALL for ending in each.declaration_files)
PASSIVE_DECORATORS = _distinct(name for each in _ALL for name in each.passive_decorators.split())
IMPLICIT_NAMES = re.compile("|".join(_distinct(each.implicit_names for each in _ALL)))
TYPE_IMPORTS = re.compile("|".join(_distinct(each.type_imports for each in _ALL)), re.MULTILINE)
EXPORT_LISTS = [re.compile(pattern, re.MULTILINE) for pattern in _distinct(each.export_list for each in _ALL)]
PASSIVE_BASES = re.compile("|".join(_distinct(each.passive_bases for each in _ALL)))
REFLECTION = _distinct(name for each in _ALL for name in each.reflection.split())
ANY_MEMBER = re.compile("|".join(_distinct(each.any_member for each in _ALL)))
PRIVATE_MARKS = _distinct(mark for each in _ALL for mark in each.private_marks)
