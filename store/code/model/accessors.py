"""Gives the names that JavaBeans, Kotlin and Lombok derive from a field's name, in both directions."""

from collections.abc import Iterable

BUILDER_METHODS = ("builder", "toBuilder", "build")
_PREFIXES = ("get", "set", "is", "with")
_ACCESSORS = frozenset({"Getter", "Setter", "With"})
_BUILDERS = frozenset({"Builder", "SuperBuilder"})


def has_accessors(on_field: Iterable[str], on_class: Iterable[str]) -> bool:
    """Says whether these annotations make Lombok generate methods for a field."""
    return bool(_short(on_field) & _ACCESSORS or _short(on_class) & {*_ACCESSORS, *_BUILDERS, "Data", "Value"})


def has_builder(on_class: Iterable[str]) -> bool:
    return bool(_short(on_class) & _BUILDERS)


def getter_of(field: str) -> str:
    return field if _after("is", field) else f"get{_capitalised(field)}"


def setter_of(field: str) -> str:
    return f"set{_after('is', field) or _capitalised(field)}"


def accessors_of(field: str) -> list[str]:
    """Lists the methods that may stand for a field without spelling its name."""
    return [f"{prefix}{_after('is', field) or _capitalised(field)}" for prefix in _PREFIXES] + [getter_of(field)]


def fields_behind(method: str) -> list[str]:
    """Lists the fields that a method of this name may read or write."""
    rests = [rest for prefix in _PREFIXES if (rest := _after(prefix, method))]
    return [method, *(name for rest in rests for name in (rest[0].lower() + rest[1:], rest, f"is{rest}"))]


def _short(annotations: Iterable[str]) -> set[str]:
    return {name.rpartition(".")[2] for name in annotations}


def _after(prefix: str, name: str) -> str:
    rest = name[len(prefix) :]
    return rest if name.startswith(prefix) and rest[:1].isupper() else ""


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
