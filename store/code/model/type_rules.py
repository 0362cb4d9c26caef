"""Defines what the check of a change needs to know of a language's types, access and asynchronous calls."""

from store.records import NamedTuple


class TypeRules(NamedTuple):
    """Says what a language demands of implementers and of users. Each language's row holds one."""

    dynamic: bool = False
    """An object gains a member by being assigned one, and a base may use a member that only its subclasses have."""
    generators: str = ""
    """A pattern for source that may supply a member without declaring it. `NAME` stands for the member's name."""
    aliases: str = ""
    """A pattern for a statement that surely gives the name `NAME` to another definition."""
    given_names: str = ""
    """These words are the functions and members that exist without being declared."""
    inert_bases: str = ""
    """These words are the bases from outside the project that bring no members."""
    extended: str = ""
    """A pattern for the signature of an extension. Its group is the type that it extends."""
    unnamed_types: str = ""
    """A pattern for where a class without a name begins. `NAME` stands for its base."""
    literals: str = ""
    """`module:attribute` of its `LiteralRules` in `store.code.languages`, if a value can implement an interface."""
    typed_values: bool = False
    """A function may be the value of a variable or a field that has a type of its own."""
    method_references: bool = False
    """A method can be passed as `owner::name`, and must then fit the type that is asked for."""
    token_macros: bool = False
    """The grammar leaves the calls in a macro's body as tokens."""
    passed_on: str = ""
    """A pattern for the statements by which a file offers names that it does not define."""
    prototypes: bool = False
    """A function is declared in a header and defined in another file."""
    implicit_interfaces: bool = False
    """A type implements an interface by having its methods."""
    abstract_until_used: bool = False
    """A class that lacks an abstract method is an error only where it is instantiated."""
    abstract_declares: bool = False
    """Even an abstract class must declare the members of the interfaces that it names."""
    checks_nearest_base: bool = False
    """An override is compared only with the nearest declaration above it."""
    covariant: bool = True
    """An override may return a narrower type than its base."""
    default_access: str = "public"
    """The access of a member without a modifier: `public`, `package`, `module` or `private`."""
    private_to_object: bool = False
    """A private method may be called by subclasses, and never on a named receiver."""
    promises: str = ""
    """A pattern for the types that must be awaited. It is empty where nothing is."""
    promise_members: str = ""
    """These words are the members that such a value has itself."""
    flattens: bool = False
    """An asynchronous function may return a promise in the place of its value."""
    must_await: bool = False
    """To drop the result of an asynchronous call is an error."""
    strict_promises: bool = False
    """The compiler refuses a promise wherever its value was asked for."""
    suspends: bool = False
    """Nothing is awaited, and only an asynchronous function may call another."""
    trailing_lambdas: bool = False
    """A lambda after the brackets fills the last parameter, whatever is left out before it."""
    tuples: str = ""
    """A pattern for a type of several results. Its group lists them."""
    exact_unpacking: bool = True
    """Results are unpacked into exactly as many names."""
    result_lists: bool = False
    """Several results are no value of their own, so that any use of a call must fit their number."""


PYTHON = TypeRules(
    dynamic=True,
    generators=r"def __getattr(?:ibute)?__|globals\(\)[\[.]|setattr\((?:cls|[A-Z]|.*\bNAME\b)|__slots__.*\bNAME\b",
    inert_bases="ABC Generic Protocol object",
    passed_on=r"^from \S+ import +(\([^)]*|.*)",
    abstract_until_used=True,
    promises=r"Awaitable|Coroutine|Future|Task\b|Async",
    promise_members="close send throw __await__ __anext__ __aiter__ __aenter__ asend aclose athrow",
    must_await=True,
    tuples=r"(?:(?:\w+\.)?[Tt]uple\[|\()(.*)[\])]",
)
TYPESCRIPT = TypeRules(
    generators=r"(?:defineProperty|Object\.assign)\(.*\bNAME\b|^\s*\[\w+: string\]:",
    given_names="toString valueOf",
    passed_on=r"^(?:export(?: type)?|module\.exports =) \{([^}]*)",
    typed_values=True,
    checks_nearest_base=True,
    literals="typescript_literals:TYPESCRIPT",
    abstract_declares=True,
    promises=r"Promise|Async|Thenable|\bany\b|\bunknown\b",
    promise_members="then catch finally next",
    flattens=True,
    tuples=r"(?:Promise<)?(?:readonly )?\[(.*)\]>?",
    exact_unpacking=False,
)
JAVASCRIPT = TYPESCRIPT._replace(dynamic=True, literals="")
GO = TypeRules(
    given_names="min max clear any",
    inert_bases="slice table channel",
    implicit_interfaces=True,
    covariant=False,
    tuples=r"\((.*)\)",
    result_lists=True,
)
RUST = TypeRules(
    generators=r"^\s*(?:\w+::)*(?!assert|debug|e?print|write|format)\w+! ?[({]\s*(?:pub )?NAME\b"
    r"|derive\(.*(?i:\bNAME\b)",
    given_names="to_string into try_into",
    passed_on=r"^pub(?:\(\w+\))? use ([^;]*)",
    covariant=False,
    token_macros=True,
    default_access="module",
    promises=r"Future|Stream",
    promise_members="boxed boxed_local fuse then instrument now_or_never",
    strict_promises=True,
    tuples=r"(?:[\w:]*(?:Result|Option)<)?\((.*?)\)(?:(?:,.*)?>)?",
)
JAVA = TypeRules(
    literals="jvm_literals:JAVA",
    method_references=True,
    unnamed_types=r"new (?:\w+\.)*NAME\b.*\{",
    generators=r"import lombok\.",
    given_names="toString equals hashCode clone name ordinal",
    default_access="package",
)
KOTLIN = TypeRules(
    literals="jvm_literals:KOTLIN",
    unnamed_types=r"object ?:.*\bNAME\b",
    generators=r"^[^/*\n]*\b(?:class|object)\b[^{]*\bby \w",
    given_names="toString equals hashCode copy name ordinal",
    extended=r"\bfun (?:<.*?> )?(\w+)(?:<.*?>)?\??\.\w+\(",
    promises=r"Deferred",
    suspends=True,
    trailing_lambdas=True,
    tuples=r"(?:Pair|Triple)<(.*)>",
    exact_unpacking=False,
)
CSHARP = TypeRules(
    generators=r"\[(?:ObservableProperty|RelayCommand)",
    given_names="ToString Equals GetHashCode",
    extended=r"\(this (\w+)",
    abstract_declares=True,
    covariant=False,
    default_access="private",
    promises=r"Task\b|IAsync",
    promise_members="Result Wait GetAwaiter ConfigureAwait ContinueWith AsTask WaitAsync IsCompleted",
    tuples=r"(?:\w*Task<)?\((.*)\)>?",
)
RUBY = TypeRules(
    dynamic=True,
    generators=r"method_missing|define_method|class_eval|(?:alias|delegat|attr|Struct|Data|let\b).*\bNAME\b",
    aliases=r"^\s*alias(?:_method)?[ (]+:?NAME[ ,]",
    given_names="to_s inspect hash name class",
    private_to_object=True,
)
PHP = TypeRules(
    dynamic=True,
    unnamed_types=r"new class\b.*\bNAME\b",
    generators=r"function __(?:call|callStatic|get)\b|@(?:method|property).*\bNAME\b",
)
CPP = TypeRules(
    generators=r"^[A-Z_]{3,}\(.*\bNAME\b|#\s*define NAME\b",
    prototypes=True,
    abstract_until_used=True,
    tuples=r"(?:std::)?(?:pair|tuple)<(.*)>",
)
