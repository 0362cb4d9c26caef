"""Lists the members that a language, or its standard library, calls without the code naming them.

The graph links such a call only where it knows the receiver's type, so the known callers are never all of them.
"""

import re

from store.code.model.graph import CALLABLE, Symbol
from store.code.model.languages import language_of, row_of

_ARITHMETIC = "add|sub|mul|matmul|truediv|floordiv|mod|divmod|pow|and|or|xor|lshift|rshift"

OCCASIONS: dict[str, dict[str, str]] = {
    "python": {
        "__a?(?:enter|exit)__": "`with`",
        "__a?(?:iter|next)__|__reversed__": "iteration",
        "__(?:get|set|del)item__|__missing__|__class_getitem__": "subscripts",
        f"__[ri]?(?:{_ARITHMETIC})__|__(?:neg|pos|invert|contains|eq|ne|[lg][te])__": "operators",
        "__call__": "calls of an instance",
        "__await__": "`await`",
        "__(?:str|repr|format)__": "conversion to text",
        "__(?:len|bool)__": "built-in functions and tests of truth",
        "__(?:get|set|del)attr__|__getattribute__|__(?:get|set|delete|set_name)__": "access to attributes",
        "__(?:post_init|init_subclass)__": "construction",
        r"__(?!(?:init|new)__)\w+__|_missing_|_generate_next_value_": "one of its protocols",
    },
    "javascript": {
        r"\[Symbol\.(?:asyncI|i)terator\]|next|return": "iteration",
        r"\[Symbol\.(?:asyncD|d)ispose\]": "`using`",
        r"\[Symbol\.\w+\]|toString|valueOf|toJSON": "conversions",
        "then": "`await`",
    },
    "go": {
        "init": "the start of the program",
        "String|GoString|Error|Format": "formatting",
        "(?:Unm|M)arshal(?:JSON|Text|Binary|XML)": "encoding",
        "Unwrap|Is|As": "the package `errors`",
    },
    "rust": {
        "drop": "the end of a value's life",
        "fmt": "formatting",
        "next|into_iter": "iteration",
        "deref(?:_mut)?|index(?:_mut)?|eq|ne|(?:partial_)?cmp|neg|not": "operators",
        "(?:add|sub|mul|div|rem|bitand|bitor|bitxor|shl|shr)(?:_assign)?": "operators",
        "from|try_from|from_str|from_iter": "conversions",
        "poll": "`await`",
    },
    "java": {
        "toString": "conversion to text",
        "equals|hashCode|compareTo": "collections",
        "iterator|hasNext|next": "iteration",
        "close": "`try` with resources",
        "(?:read|write)(?:Object|Resolve|Replace)": "serialisation",
    },
    "kotlin": {
        "toString": "conversion to text",
        "equals|hashCode|compareTo": "operators and collections",
        "(?:plus|minus|times|div|rem)(?:Assign)?|unary(?:Plus|Minus)|inc|dec|not|range(?:To|Until)": "operators",
        "get|set|contains|invoke": "operators",
        "iterator|hasNext|next": "iteration",
        "close": "`use`",
        r"component\d+": "destructuring",
        "[gs]etValue|provideDelegate": "delegated properties",
    },
    "csharp": {
        "ToString": "conversion to text",
        "Equals|GetHashCode|CompareTo": "collections",
        "Get(?:Async)?Enumerator|MoveNext(?:Async)?": "`foreach`",
        "Dispose(?:Async)?": "`using`",
        "Add": "collection initialisers",
        "GetAwaiter": "`await`",
        "Deconstruct": "deconstruction",
        r"operator\W.*|this\[\]": "operators",
        "(?:im|ex)plicit operator": "conversions",
        "~.+": "the end of an object's life",
    },
    "ruby": {
        r"\W+|[-+]@|coerce": "operators",
        r"to_(?:s|str|a|ary|h|hash|proc|int|json)|inspect": "conversions",
        r"each": "iteration",
        r"hash|eql\?": "collections",
        r"method_missing|respond_to_missing\?|const_missing": "names that are not defined",
        r"included|extended|inherited|prepended|initialize_\w+": "one of its hooks",
    },
    "php": {
        "__toString": "conversion to text",
        "__invoke": "calls of an instance",
        "__(?:get|set|isset|unset|call|callStatic)": "names that are not defined",
        "__destruct": "the end of an object's life",
        "offset(?:Get|Set|Exists|Unset)": "subscripts",
        "getIterator|current|key|next|rewind|valid": "`foreach`",
        r"count|jsonSerialize|__(?!construct)\w+": "one of its protocols",
    },
    "cpp": {
        r"operator\W.*": "operators and conversions",
        "~.+": "the end of an object's life",
        "begin|end": "range `for`",
    },
}
"""By language, a pattern for the names and a phrase for when they are called. The first pattern that fits counts."""

_MARKED = {"kotlin": r"\b(?:operator|override)\b"}
"""Here the signature must say that a function takes part."""


def occasion(symbol: Symbol) -> str:
    """Says in a phrase when the language may call a function by itself. It is empty for any other symbol."""
    language = language_of(symbol.file_path)
    if symbol.kind not in CALLABLE or not re.search(_MARKED.get(language, ""), symbol.signature):
        return ""
    if symbol.kind == "function" and symbol.name.isalpha() and language not in ("go", "kotlin"):
        return ""  # An ordinary word is special only as the name of a method.
    table = OCCASIONS.get(language) or OCCASIONS.get(row_of(language).family, {})
    return next((phrase for pattern, phrase in table.items() if re.fullmatch(pattern, symbol.name)), "")
