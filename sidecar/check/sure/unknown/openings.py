"""Lists, for each language, the ways in which a type may have members that its declaration does not show."""

from store.records import NamedTuple

_NEVER = r"(?!)"
OWN_NAMESPACE = (
    r"\bglobals\(|f_globals|__globals__"
    r"|\A(?>(?:async def|def|class) .*\n(?:[ \t)].*\n|\n)*|.*\n)*?.*\b(?:locals|vars)\(\)"
)
"""How Python code gets hold of its module's names. Inside a function or a class, `locals()` gives others."""
EXECUTES_HERE = r"\bexec\((?![\w.]+, *\w+[,)])"
"""A Python `exec` that is not plainly given a namespace, and so may bind names in its own module."""


class Openings(NamedTuple):
    universal: str = ""
    """The members that every value, or every enum or record, has."""
    implicit: str = _NEVER
    """A pattern for more such members."""
    open_type: str = _NEVER
    """A pattern that, found in a type's text, shows that it makes up members."""
    open_file: str = _NEVER
    """The same, anywhere in the type's file."""
    open_module: str = _NEVER
    """The same for a module."""
    open_file_module: str = ""
    """The same for a module that is a whole file, where that takes less."""
    open_import: str = ""
    """The same for a name that is imported from a module, where that takes less."""
    added_export: str = _NEVER
    """A pattern by which any file may give the name `NAME` to another module."""
    added: str = ""
    """A pattern by which any file may add the member `NAME` from outside."""
    extensible: str = ""
    """Where libraries can add methods to any type: a pattern for the imports that may bring some into view.

    Its group is the package, where the project's own can be told by their names.
    """
    passive_decorators: str = ""
    """The decorators that add no member. If there are none, no decorator does."""
    empty_bases: str = _NEVER
    """A pattern for the bases outside the project that add no member beyond the universal ones."""
    rewrites: str = _NEVER
    """A pattern for the attributes that may change the parameters of a function."""
    foreign_callee: str = _NEVER
    """A pattern that shows that a bare call of `NAME` may mean a library's function.

    It is looked for in that name, followed on the next line by the file's text.
    """
    detached_methods: str = ""
    """Where any file may hold a type's methods: a pattern for a method, whose group is its name."""
    folder_modules: bool = False
    """All the files of a folder make one module."""
    assignments_bind: bool = False
    """Variables are not declared, and `positions.py` does not know them."""
    is_typed: bool = False
    """Only the declared type of a value counts, whatever it holds when the code runs."""


_OBJECT = "equals hashCode toString getClass notify notifyAll wait clone finalize"
_ENUM = "name ordinal values valueOf compareTo getDeclaringClass"
_QUOTED = r"""["']NAME["']"""
_AUGMENTED = r"(?s:^[ \t]*(?:export )?declare (?:module|global)\b.*NAME)"
_OWN_MODULE = (
    r"sys\.modules|\bmodules\[|(?:import_module|__import__)\(__|getmodule\("
    r"|(?s:\bimport (?:[\w.]+ as )?(\w+)\b.*setattr\(\s*\1\b)"
)
"""How Python code gets hold of its own module, which it needs to give that a member by `setattr`."""
_RUST_ITEM_MAKERS = (
    r"^(?!compile_error!)[\w:]+! *[({\[]|#\[(?:\w+::|pin_project|derive\([^)]*(?:Builder|Discriminants|Iter|Kind))"
)
_BELOW_HEADER = r"(?m)\A(?s:/\*.*?\*/)?+(?s:.*?)"
"""Passes over the comment that opens a file, whose examples look like the file's own code."""
_SCRIPT = Openings(
    "constructor prototype hasOwnProperty isPrototypeOf propertyIsEnumerable toString toLocaleString valueOf name"
    " length call apply bind default then catch finally should",
    open_type=r"Object\.(?:assign|define\w+)\(\s*this|this\[|\bProxy\b|\[\w+: \w+\]|\[\w+ in |\bthis:"
    r"|^\W*(?:export )?type ",
    open_file=r"\.prototype\b|\bdeclare\b",
    open_module=r"\bexports\b|export \*|export =|\bdeclare\b",
    open_import=r"\bexports\b[.[ ]*[\w=\"']+ ?=|module\.exports|export =|\bdeclare\b|\A(?![\s\S]*\b(?:export|from)\b)",
    added_export=_AUGMENTED,
    added=rf"{_QUOTED}|\.NAME\s*(?:\?\?|\|\|)?=(?!=)|{_AUGMENTED}|(?:if \("
    rf"|typeof |&& )[\w.!]+\.NAME(?!\()|NAME\?\.",
    passive_decorators="Injectable Component Controller Entity",
)
_TYPED_SCRIPT = _SCRIPT._replace(
    open_type=r"\[\w+: \w+\]|\[\w+ in |^\W*(?:export )?type ",
    open_file=r"\bdeclare (?:module|global|namespace|class|interface)\b",
    added=rf"{_QUOTED}|{_AUGMENTED}|(?:\bas [^()]*|>\w+)\)\.NAME",
)
"""In TypeScript, to assign a member or to test for it is an error too, unless the receiver is cast."""
_C = Openings(
    open_type=r"(?m)^\s*(?:#|[A-Z_]{4,}\b\s*(?:\(|;|$))|operator\s*->|\b(?:template|using|union)\b",
    added=r"#\s*define\s+NAME",
    is_typed=True,
    open_module="",
    foreign_callee=r"\A[a-z\d]+\n|using (?:namespace |[\w:]*::NAME;)",
)

OPENINGS = {
    "python": Openings(
        "mro register name value",
        implicit=r"_\w+_|_\w+__\w+",
        open_type=r"__getattr|__dict__|\bsetattr\(|__setattr__|\bvars\(|metaclass=(?!(?:abc\.)?ABCMeta)|__new__"
        r"|__class__ =|\((?:self|cls): |\blocals\(",
        open_file=r"\bsetattr\(",
        open_module=rf"__getattr__|import \*|__path__|{OWN_NAMESPACE}|{EXECUTES_HERE}|{_OWN_MODULE}",
        added=rf"{_QUOTED}|(?<!\bself)\.NAME\s*(?::[^=\n]+)?=(?!=)|\.NAME,.* = |(?:as|for|,) \w+\.NAME(?::| in | =)",
        added_export=rf"{_QUOTED}|(?<!\bself)\.NAME\s*=(?!=)",
        passive_decorators="dataclass final total_ordering unique runtime_checkable",
        empty_bases=r"\b(?:object|ABC|Generic|Protocol)\b",
    ),
    "javascript": _SCRIPT,
    "typescript": _TYPED_SCRIPT,
    "tsx": _TYPED_SCRIPT,
    "go": Openings(
        open_type=r"^\s*(?:type )?+\w+(?:\[.*\])? +(?!struct\b|interface\b)\S",
        detached_methods=r"\bfunc \([^()]*\) (\w+)",
        folder_modules=True,
        is_typed=True,
    ),
    "java": Openings(
        f"{_OBJECT} {_ENUM} class this super length new annotationType",
        open_file=r"\blombok\b",
        is_typed=True,
    ),
    "kotlin": Openings(
        f"{_OBJECT} {_ENUM} entries copy let run apply also takeIf takeUnless to javaClass java class Companion"
        " serializer runCatching use INSTANCE",
        implicit=r"component\d+",
        open_file=r"\blombok\b|\bexpect\b",
        added=r"^import .*NAME|\b(?:fun|val|var) .*\.NAME|\b(?:get|set|is)(?i:NAME)",
        extensible=r"(?m)^import (.*)\.\*",
        foreign_callee=r"(?m)\A(?:[a-z\d]+|\w+Of|build\w+|assert\w+)\n|^import .*\*",
    ),
    "csharp": Openings(
        "Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals HasFlag CompareTo Deconstruct Value"
        " HasValue GetValueOrDefault Invoke Dispose Result ConfigureAwait GetAwaiter Wait",
        open_type=r"\bdelegate\b|#if",
        open_module="",
        added=r"NAME(?:<[^>]*>)?\(\s*this\b",
        extensible=r"(?m)^(?:global )?using (?!System\b)([\w.]+)",
        foreign_callee=r"\busing static\b",
        empty_bases=r"\bIDisposable\b",
        is_typed=True,
    ),
    "rust": Openings(
        "clone clone_from clone_into to_owned to_string into try_into from try_from borrow borrow_mut as_ref as_mut"
        " type_id eq ne cmp partial_cmp lt le gt ge max min clamp hash fmt default into_iter serialize deserialize"
        " source parse await",
        open_type=r"derive\((?:[^)]*, *)?(?!(?:Debug|Clone|Copy|Default|(?:Partial)?(?:Eq|Ord)|Hash|(?:Des"
        r"|S)erialize)\b)\w",
        open_file=r"\bDeref\b|\bpaste\b|\binclude!",
        open_module=r"(?m)^\s*[\w:]+! *[({]|use [^;]*\*",
        open_file_module=rf"{_BELOW_HEADER}(?:{_RUST_ITEM_MAKERS}|^(?:pub\S* )?use [^;]*\*)",
        open_import=rf"{_BELOW_HEADER}(?:{_RUST_ITEM_MAKERS})",
        added_export=r"macro_rules! NAME",
        rewrites=r"^(?!(?:inline|must_use|allow|cfg|doc|cold|track_caller|deprecated|test)\b)[\w:]+$",
        detached_methods=r"\bfn (\w+)",
        added=r"\bfn NAME|\bconst NAME|\btype NAME|^ {0,4}[\w:]+! *[({][^}]*?(?<![.:])NAME",
        extensible=r"\buse (?!(?:crate|super|self|std|core)::[^*;]*;)()",
        is_typed=True,
    ),
    "ruby": Openings(
        "new class name send public_send tap then dup clone freeze hash inspect method methods itself display extend"
        " object_id allocate superclass ancestors presence try should stub expects stubs with yield_self",
        implicit=r"(?:to|as|instance|singleton|class|const|module|define|must|wont|respond|is|kind|enum)_\w+|[A-Z]\w*",
        open_type=r"method_missing|define_\w*method|_eval\b|_exec\b|delegat|\b(?:Struct|Data)\b|\bsend\b"
        r"|(?m:^\s{0,6}(?!attr_|include\b|private|protected|public|alias|raise\b|return\b)[a-z_]+[ (]:\w)",
        added=rf"{_QUOTED}|:NAME|\bdef (?:self\.)?NAME|\balias NAME",
        assignments_bind=True,
    ),
    "php": Openings(
        "class cases from tryFrom name value",
        open_type=r"__(?:get|set|call|callStatic)\b|AllowDynamicProperties|->\{?\$",
        open_file=r"@(?:method|property|mixin)\b",
        added=rf"{_QUOTED}|->NAME\s*(?:\[[^]]*\])*\s*(?:\?\?|\.)?=(?!=)",
        assignments_bind=True,
    ),
    "c": _C,
    "cpp": _C,
}
