"""Says who may call a symbol without leaving an edge or spelling its name: the language, a framework, a base class."""

import re

from store.code.analysis.framework_calls import calling_framework
from store.code.analysis.mentions import composing_file
from store.code.analysis.use_reasons import TYPES, Reason, UseReasons
from store.code.model.accessors import has_accessors
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.implied import occasion
from store.code.query.reader import IndexReader

_PHRASES: dict[Reason, str] = {
    "entry points": "it is an entry point",
    "overrides": "a base class or its library may call it",
    "decorated": "its decorator may register it",
    "called implicitly": "it may run without being named",
    "may be found by a framework": "a framework may find it through its base or its place",
    "handed to other code": "whoever is given its object may call it",
    "may serve a library's protocol": "a library that is given its object may call it",
    "members in use": "its members may be used without its name",
}
"""The words for a reason to keep a symbol, the most telling first."""


def conventional_caller(reader: IndexReader, symbol: Symbol) -> str:
    """Says in a clause that the language or a framework calls a symbol, which is worth knowing beside other callers."""
    if when := occasion(symbol):
        return f"the language may call it for {when}"
    if symbol.kind == "field" and symbol.file_path.endswith(".java"):
        around = (name for owner in reader.symbols_by_id([symbol.parent_id or 0]) for name in reader.decorators(owner))
        if has_accessors(reader.decorators(symbol), around):
            return "Lombok's generated methods may use it under other names"
    framework = calling_framework(reader, symbol)
    return framework and f"{framework} may {'read' if symbol.kind == 'variable' else 'call'} it by convention"


def hidden_caller(reader: IndexReader, symbol: Symbol) -> str:
    """Says in a clause why a symbol without known users may be used. It is empty if nothing suggests that."""
    if clause := conventional_caller(reader, symbol):
        return clause
    if symbol.kind in ("field", "variable"):
        return _hidden_reader(reader, symbol)
    if symbol.kind not in (*CALLABLE, "property", "class"):
        return ""
    if symbol.is_test and "test" in symbol.name.lower():
        return "the test runner calls it"
    if path := composing_file(reader, symbol):
        return f"its name may be put together at run time{f' in {path}' * (path != symbol.file_path)}"
    reasons = set(UseReasons(reader).in_declaration(symbol))
    clause = next((phrase for reason, phrase in _PHRASES.items() if reason in reasons), "")
    return clause or (_hidden_reader(reader, symbol) if symbol.kind == "property" else "")


def _hidden_reader(reader: IndexReader, symbol: Symbol) -> str:
    """Says who may read a field or a variable, which settings classes, models and serialisers are made of."""
    owner = reader.symbols_by_id([symbol.parent_id or 0])[0]
    if re.fullmatch(r"__\w+__", symbol.name):
        return "the language or its tools may read it"
    if owner.kind == "enum":
        return "it may be reached by its value, or by going through its enum"
    if owner.kind not in TYPES:
        return ""
    is_marked = reader.decorators(symbol) or reader.decorators(owner) or re.search(r'`\w+:"', symbol.signature)
    if is_marked or UseReasons(reader).is_open(owner) or owner.name in ("Meta", "Config"):
        return "a library may read or set it through its type"
    return ""
