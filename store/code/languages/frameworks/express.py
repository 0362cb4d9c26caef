"""Finds the routes of Express and the servers that are written like it, and says how their routers are put together."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import text, unquoted
from store.code.languages.frameworks.reading import (
    VERBS,
    Call,
    arguments_in,
    calls_matching,
    is_string,
    literal,
    literals,
    route,
    whole_chain,
)
from store.code.languages.frameworks.routers import FUNCTIONS, Dialect, Mount

_VERBS = "|".join(VERBS).lower()
_SERVER_NAME = r"(?i)(app|router|routes?|server|fastify)\)?$"
_PATH_NAME = r"(?i:prefix|path|url|base|root)|^[A-Z_]+$"


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    for call in calls_matching(rb"""\.(?:route|all|%b)\(\s*["'`]/""" % _VERBS.encode(), source, root):
        node, receiver, name, arguments, _ = call
        if not receiver or not arguments or not is_string(arguments[0]):
            continue
        is_server = re.search(_SERVER_NAME, text(receiver)[-40:])
        if name == "route" and is_server and len(arguments) == 1:
            node = whole_chain(node)[0].node
        elif len(arguments) < 2 or not (
            arguments[-1].type in FUNCTIONS or (is_server and arguments[-1].type != "object")
        ):
            continue
        found = route("" if name in ("route", "all") else name.upper(), unquoted(arguments[0]), node, arguments[0])
        yield found._replace(framework="express", router=receiver, path=literal(arguments[0], source))


def _mounts(call: Call, source: bytes) -> Iterator[Mount]:
    if not call.arguments or not call.receiver:
        return
    first, *rest = call.arguments
    if call.name == "register":
        yield Mount(call.receiver, _prefix_option(rest, source), first)
    elif call.name in ("use", "route"):
        has_path = rest and (
            is_string(first) or first.type in ("array", "binary_expression", "regex") or _is_path(first)
        )
        for prefix in literals(first, source) if has_path else [""]:
            yield from (Mount(call.receiver, prefix, each) for each in (rest if has_path else call.arguments))


def _is_path(argument: Node) -> bool:
    """Tells whether the first of several arguments is named as a path would be, and not as middleware."""
    return argument.type != "call_expression" and bool(re.search(_PATH_NAME, text(argument)))


def _prefix_option(arguments: list[Node], source: bytes) -> str:
    options = (arguments_in(each)[1] for each in arguments if each.type == "object")
    return literal(next((each["prefix"] for each in options if "prefix" in each), None), source)


def _own_prefix(call: Call, source: bytes) -> str:
    """Returns the prefix of one of Koa's routers, which is an option or is set by a call on its variable."""
    variable = re.escape(text(call.node.parent or call.node).partition("=")[0].strip())
    later = re.search(rf"""\b{variable}\.prefix\(["'`]([^"'`$]*)["'`]\)""", source.decode(errors="replace"))
    return later[1] if later else _prefix_option(call.arguments, source)


DIALECT = Dialect(
    r"""\b(?:express|[fF]astify|Koa|Hono|polka|Elysia)(?:["']\))?$|\b(?:Express|Application)\b""",
    groups="basePath",
    passes=f"use|route|routes|all|{_VERBS}",
    mounts=_mounts,
    own_prefix=_own_prefix,
)
