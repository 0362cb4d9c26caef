"""Finds the routes of Go's routers: net/http, chi, gin, echo, gorilla/mux, fiber and httprouter."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child
from store.code.languages.frameworks.reading import (
    VERBS,
    Call,
    call_of,
    calls_matching,
    is_string,
    joined,
    literal,
    route,
    verbs_in,
    whole_chain,
)
from store.code.languages.frameworks.routers import FUNCTIONS, Dialect, Mount, Routers
from store.code.model.graph import UNKNOWN_PART

_VERB_METHODS = "|".join((*VERBS, *map(str.title, VERBS)))
_CANDIDATE = (
    rf"""\.(?:(?:{_VERB_METHODS}|Any|All)\((?=\s*(?:["`][/"`]|[\w.]+ ?[,+]))|Handler?(?:Func)?\(|Method(?:Func)?\("""
    r"""|Add\((?="[A-Z]+", "/|http\.Method))"""
)
_NO_HANDLERS = ("nil", "int_literal", "true", "false")
_PATH_STEPS = ("Path", "PathPrefix")


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    if b'"testing"' in source or b"\nfunc Example" in source:  # What a test's handlers use must stay the test's.
        return
    routers = Routers(DIALECT, source, root)
    for call in calls_matching(_CANDIDATE.encode(), source, root):
        chain = whole_chain(call.node)
        if not call.receiver or not _is_statement(chain[0].node) or not (parts := _parts(call, chain, source)):
            continue
        verbs, path, handlers = parts
        handler = handlers[0 if b"labstack/echo" in source else -1]  # Only echo lists middleware after the handler.
        if is_string(handler) or handler.type in _NO_HANDLERS:
            continue
        verbs = verbs or [v for each in chain if each.name == "Methods" for a in each.arguments for v in verbs_in(a)]
        whole = joined(routers.trace(call.receiver).path, path)
        for verb in verbs or [""]:
            found = route(verb, whole, child(call.node, "arguments") or call.node, call.arguments[0])
            yield found._replace(runs=handler, framework="go", router=call.receiver, path=path)


def _is_statement(call: Node) -> bool:
    """Tells whether a call's result is dropped, or only given a name. A client's request has a result that matters."""
    holder = call.parent
    if holder and holder.type == "selector_expression":
        return holder.text is not None and holder.text.endswith(b".Name")
    return holder is not None and holder.type == "expression_statement"


def _parts(call: Call, chain: list[Call], source: bytes) -> tuple[list[str], str, list[Node]] | None:
    """Returns the HTTP methods, the path and the handlers that a call registers."""
    arguments, word = call.arguments, call.name.upper()
    if call.name.startswith("Handler") and len(arguments) == 1:
        return ([], "", arguments) if any(each.name in _PATH_STEPS for each in chain) else None
    verbs = [word] if word in VERBS else []
    if not verbs and len(arguments) > 2 and not literal(arguments[0]).startswith("/"):
        verbs, arguments = verbs_in(arguments[0]), arguments[1:]
    if len(arguments) < 2:
        return None
    path = literal(arguments[0], source)
    if pattern := re.fullmatch(r"([A-Z]+)\s+(\S*)", path):
        verbs, path = [pattern[1]], pattern[2]
    is_distinctive = call.name in (*VERBS, "HandleFunc")  # Caches and clients have the other names too.
    is_path = is_distinctive or path[:1] in ("/", "") or path.startswith(f"{UNKNOWN_PART}/")
    return (verbs, path, arguments[1:]) if is_path else None


def _mounts(call: Call, source: bytes) -> Iterator[Mount]:
    arguments = call.arguments
    if call.name == "StripPrefix" and len(arguments) == 2:
        outer = (each for node in ancestors(call.node) if (each := call_of(node)) and each.name == "Handle")
        yield from _unwrapped(
            Mount(next((each.receiver for each in outer), None), literal(arguments[0], source), arguments[1])
        )
    elif call.name in ("Mount", "Route", "Use") and len(arguments) == 2 and arguments[1].type not in FUNCTIONS:
        if call.name != "Use" or is_string(arguments[0]):
            yield from _unwrapped(Mount(call.receiver, literal(arguments[0], source), arguments[1]))
    elif call.name == "Group" and len(arguments) == 1 and not is_string(arguments[0]):
        yield Mount(call.receiver, "", arguments[0])


def _unwrapped(mount: Mount) -> Iterator[Mount]:
    waiting = [mount]
    for each in waiting:
        yield each
        if (call := call_of(each.target)) and call.name != "StripPrefix":
            waiting += (mount._replace(target=argument, is_wrapped=True) for argument in call.arguments)


DIALECT = Dialect(
    r"\b(?:gin\.(?:New|Default|Engine)|echo\.(?:New|Echo)|fiber\.(?:New|App)|httprouter\.New)\b|^http$"
    r"|\.New(?:Router|Mux|ServeMux)$",
    groups="Group|Route|Path|PathPrefix",
    passes="With|Use|Subrouter|Methods|Name|Host|Schemes|Headers|Queries|StrictSlash|SkipClean|UseEncodedPath|NewRoute",
    mounts=_mounts,
    mounting_words=("Mount", "StripPrefix"),
)
