"""Lists the names that each language, or its usual hosts, supplies without an import."""

import builtins
import re
from enum import Enum, IntEnum
from functools import cache

from store.code.model.languages import row_of

_WORDS = {
    "python": " ".join(dir(builtins))
    + " _ WindowsError PythonFinalizationError ImportCycleError frozendict sentinel reveal_type reveal_locals exit quit"
    " help copyright credits license get_ipython display spark dbutils unicode basestring long xrange raw_input unichr",
    "go": "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string"
    " uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy delete imag len"
    " make max min new panic print println real recover _ C",
    "rust": "Self self super crate std core alloc test proc_macro bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128"
    " isize u8 u16 u32 u64 u128 usize Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce"
    " drop size_of size_of_val align_of align_of_val Box ToOwned Clone PartialEq PartialOrd Eq Ord AsRef AsMut"
    " Into From"
    " Default Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator Option Some None Result Ok Err String"
    " ToString Vec TryFrom TryInto FromIterator Future IntoFuture _",
    "java": "var Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue Cloneable"
    " Comparable Deprecated Double Enum Float FunctionalInterface IO InheritableThreadLocal Integer Iterable Long Math"
    " Module ModuleLayer Number Object Override Package Process ProcessBuilder ProcessHandle Readable Record Runnable"
    " Runtime RuntimePermission SafeVarargs ScopedValue SecurityManager Short StableValue StackTraceElement StackWalker"
    " StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal"
    " Throwable Void Error Exception R BuildConfig clone equals finalize getClass hashCode notify notifyAll toString"
    " wait yield "
    + " ".join(
        f"{stem}Exception"
        for stem in "Arithmetic ArrayIndexOutOfBounds ArrayStore ClassCast ClassNotFound CloneNotSupported"
        " EnumConstantNotPresent IllegalAccess IllegalArgument IllegalCaller IllegalMonitorState IllegalState"
        " IllegalThreadState IndexOutOfBounds Instantiation Interrupted LayerInstantiation Match NegativeArraySize"
        " NoSuchField NoSuchMethod NullPointer NumberFormat ReflectiveOperation Runtime Security"
        " StringIndexOutOfBounds TypeNotPresent UnsupportedOperation WrongThread".split()
    ),
    "kotlin": "Any Unit Nothing Int Long Short Byte Char Float Double Boolean String Number Array Pair Triple Result"
    " Lazy Comparator Function Regex Sequence List Map Set Collection Iterator ArrayList ArrayDeque HashMap HashSet"
    " LinkedHashMap LinkedHashSet Entry Annotation Suppress Target Retention Repeatable Throws Volatile Transient"
    " Synchronized OptIn Charsets Grouping MatchResult MatchGroup Metadata Companion Typography RandomAccess",
    "csharp": "var dynamic nameof value args field nint nuint _ global unmanaged notnull await async Action Activity"
    " Array Attribute Barrier Buffer Capture Comparer Component Console Container Convert Delegate Dictionary Directory"
    " Enum Environment Equals Exception File Func GetHashCode GetType Group Guid Index List Lock Lookup Match Math"
    " MemberwiseClone Memory Monitor Object Parallel Path Process Queue Random Range ReferenceEquals Span Stack Stream"
    " String Switch Task Thread Timeout Timer ToString Trace Tuple Type Uri Version",
    "javascript": "undefined NaN Infinity arguments globalThis global window self top parent frames opener document"
    " navigator location history screen name event status origin length close closed open stop focus blur print alert"
    " confirm prompt scroll crypto performance caches console process require module exports define fetch atob btoa"
    " eval escape unescape isNaN isFinite parseInt parseFloat structuredClone queueMicrotask postMessage matchMedia"
    " getComputedStyle getSelection importScripts reportError createImageBitmap dispatchEvent indexedDB customElements"
    " devicePixelRatio visualViewport speechSynthesis scheduler navigation clients registration skipWaiting gc chrome"
    " browser describe it test expect assert suite context specify before after setup teardown fail pending spyOn jest"
    " vi vitest jasmine cy page fit fdescribe xit xdescribe xtest bench expectTypeOf assertType $ jQuery _ React JSX"
    " NodeJS Deno Bun Cypress Object Function Boolean Symbol Number BigInt Math Date String RegExp Array Map Set JSON"
    " Promise Proxy Reflect Intl Atomics Temporal Buffer Error Iterator Iterable Generator Disposable Partial Required"
    " Readonly Record Pick Omit Exclude Extract NonNullable Parameters ReturnType InstanceType Awaited NoInfer"
    " Uppercase Lowercase Capitalize Uncapitalize ThisType Animation Attr Audio Blob Body Cache Client Clipboard"
    " Comment Credential Crypto Document Element Event File FormData Headers Highlight History Image Keyframe Location"
    " Lock Navigation Navigator Node Notification Option Performance Permissions Plugin Position Range Report Request"
    " Response Scheduler Screen Selection Storage Text Touch Transformer Transferable Window Worker Algorithm"
    " Env const",
}
_FAMILIES = {
    "java": r"\w+Error",
    "kotlin": r"(?:Mutable|Abstract|Jvm|Js|K[A-Z]|U[A-Z])\w+|\w+(?:Array|Range|Iterator|Progression|Exception|Error)",
    "javascript": r"(?:HTML|SVG|CSS|DOM|RTC|IDB|XML|URL|GPU|Web|Media|Audio|Video|Text[DE]|Abort|Readable|Writable"
    r"|Transform[SA]|Weak|Readonly|Async[IGD]|Iterable|Iterator|Promise|Property[DK]|Array|Shared|Message[CP]"
    r"|Broadcast|File[LRS]|Image[BD]|Canvas|Offscreen|Crypto|Subtle|Performance|Service[W]|Event[LST]|Node[LF]"
    r"|Request[IC]|Response[IT]|Headers|Body|Data[VT]|Document|Shadow|Geolocation|RegExp|Json[W]|Buffer)\w*"
    r"|\w+(?:Array|Event|Stream|Decorator)|(?:Mutation|Resize|Intersection)Observer\w*"
    r"|(?:Type|Range|Syntax|Reference|Eval|URI|Aggregate)Error|(?:set|clear)(?:Timeout|Interval|Immediate)"
    r"|(?:en|de)codeURI\w*|(?:add|remove)EventListener|(?:request|cancel)\w+(?:Frame|Callback)|(?:local|session)Storage"
    r"|(?:inner|outer|scroll|screen|page|move|resize)(?:Width|Height|[XY]\w*|To|By)|(?:before|after)(?:Each"
    r"|All)|on[a-z]+",
}
"""Patterns for whole families of built-in names."""
_MERE_HOMONYMS = (
    "top parent frames opener name event status origin length close closed open stop focus blur print scroll screen"
    " define clients registration navigation page browser Animation Attr Audio Body Cache Client Comment Credential"
    " Document Element Highlight Image Keyframe Lock Navigation Node Option Permissions Plugin Position Range Report"
    " Screen Selection Text Touch Transformer Algorithm"
)
"""A script's globals that a project's namesake does not stand in for, as its own `fetch` or `Request` may."""
_COMMON_MEMBERS = (
    "add all any as_ref as_str clear clone collect concat contains count each endsWith entries equals every expect"
    " filter find first flatMap forEach get has includes indexOf insert into into_iter isEmpty is_empty is_none is_some"
    " iter join keys last len length map pop push put reduce remove replace reverse set shift size slice some sort"
    " splice split startsWith starts_with stream substring toLowerCase toString toUpperCase to_owned to_string trim"
    " unwrap unwrap_or values"
)
_JAVA_BASES = {
    "Serializable": "",
    "Cloneable": "",
    "AutoCloseable": "close",
    "Closeable": "close",
    "Runnable": "run",
    "Callable": "call",
    "Supplier": "get",
    "Consumer": "accept andThen",
    "Comparable": "compareTo",
    "Appendable": "append",
    "Iterable": "iterator forEach spliterator",
    "Iterator": "hasNext next remove forEachRemaining",
}
"""The JDK's small interfaces, each with its members."""
_PYTHON_BASES = (
    str, bytes, int, float, list, tuple, dict, set, frozenset, Enum, IntEnum, Exception, ValueError, TypeError,
    KeyError, RuntimeError,
)  # fmt: skip


def is_builtin(language: str, name: str) -> bool:
    family = "javascript" if row_of(language).family == "javascript" else language
    if name in _words(family) or name.startswith("__") or (family == "kotlin" and name in _words("java")):
        return True
    return family in _FAMILIES and re.fullmatch(_FAMILIES[family], name) is not None


def is_mere_homonym(language: str, name: str) -> bool:
    """Tells whether a built-in name is an everyday word, which a project that defines it means otherwise."""
    return row_of(language).family == "javascript" and name in _MERE_HOMONYMS.split()


def is_standard_member(language: str, name: str) -> bool:
    """Tells whether a string or a collection commonly has this member."""
    if language == "python":
        return any(hasattr(base, name) for base in _PYTHON_BASES)
    return name in _COMMON_MEMBERS.split()


def bases_without(language: str, member: str) -> list[str]:
    """Names the standard types that are often inherited from and that do not give this member."""
    if language == "java":
        return [base for base, members in _JAVA_BASES.items() if member not in members.split()]
    bases = _PYTHON_BASES if language == "python" else ()
    return [base.__name__ for base in bases if not any(member in vars(each) for each in base.__mro__)]


def plain_bases(language: str) -> set[str]:
    """Names the standard types that have no metaclass to change how a subclass is called."""
    return {base.__name__ for base in _PYTHON_BASES if type(base) is type} if language == "python" else set()


@cache
def _words(language: str) -> frozenset[str]:
    return frozenset(_WORDS.get(language, "").split())
