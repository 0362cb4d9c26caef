"""Says who may call a symbol without leaving an edge or spelling its name: the language, a framework, a base class."""

from store.code.analysis.framework_calls import calling_framework
from store.code.analysis.mentions import is_composed_nearby
from store.code.analysis.unused import Judge
from store.code.model.accessors import has_accessors
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.implied import occasion
from store.code.query.reader import IndexReader

_PHRASES = {
    "entry points": "it is an entry point",
    "overrides": "a base class or its library may call it",
    "decorated": "its decorator may register it",
    "called implicitly": "it may run without being named",
    "may be found by a framework": "a framework may find it through its base or its place",
    "handed to other code": "whoever is given its object may call it",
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
    return framework and f"{framework} may call it by convention"


def hidden_caller(reader: IndexReader, symbol: Symbol) -> str:
    """Says in a clause why a symbol without known users may be used. It is empty if nothing suggests that."""
    if (clause := conventional_caller(reader, symbol)) or symbol.kind not in (*CALLABLE, "property", "class"):
        return clause
    if symbol.is_test and "test" in symbol.name.lower():
        return "the test runner calls it"
    if is_composed_nearby(reader, symbol):
        return "its name may be put together at run time"
    reasons = set(Judge(reader).reasons_in_declaration(symbol))
    return next((phrase for reason, phrase in _PHRASES.items() if reason in reasons), "")
