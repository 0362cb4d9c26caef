"""Gives the names that JavaBeans, Kotlin and Lombok derive from a field's name, in both directions."""

BUILDER_METHODS = ("builder", "toBuilder", "build")
_PREFIXES = ("get", "set", "is", "with")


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


def _after(prefix: str, name: str) -> str:
    rest = name[len(prefix) :]
    return rest if name.startswith(prefix) and rest[:1].isupper() else ""


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
