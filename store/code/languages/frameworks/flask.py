"""Finds the routes of Flask and FastAPI, and says how their blueprints and routers are put together."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, text
from store.code.languages.frameworks.reading import VERBS, Call, calls_matching, is_string, literal, route
from store.code.languages.frameworks.routers import Dialect, Mount

_ROUTE = rb"""\.(?:route|api_route|websocket|add_url_rule|add_api_route|%b)\(\s*(?:["']/|["']{2})""" % (
    "|".join(VERBS).lower().encode()
)


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    for call in calls_matching(_ROUTE, source, root):
        parent = call.node.parent
        decorated = parent.parent if parent and parent.type == "decorator" else None
        if (decorated or call.name.startswith("add_")) and call.arguments and is_string(call.arguments[0]):
            verbs = call.name.upper() if call.name.upper() in VERBS else _listed_verbs(call.named.get("methods"))
            path = literal(call.arguments[0])
            yield route(verbs, _prefix_by_name(source, call) + path, call.node, call.arguments[0])._replace(
                runs=decorated and child(decorated, "definition"), framework="flask", router=call.receiver, path=path
            )


def _listed_verbs(methods: Node | None) -> str:
    return " ".join(re.findall(r"""["'](\w+)["']""", text(methods))).upper() if methods else ""


def _prefix_by_name(source: bytes, call: Call) -> str:
    """Returns the URL prefix of a blueprint or router that this file makes at its top level."""
    if b"prefix=" not in source or call.receiver is None:
        return ""
    found = re.search(rb"""(?m)^%s = [\w.]+\([^)]*prefix=["']([^"']*)""" % re.escape(call.receiver.text or b""), source)
    return found[1].decode(errors="replace").rstrip("/") if found else ""


def _given_prefix(call: Call, source: bytes) -> str:
    return literal(call.named.get("prefix") or call.named.get("url_prefix"), source)


def _mounts(call: Call, source: bytes) -> Iterator[Mount]:
    if call.name in ("include_router", "register_blueprint"):
        if target := next(iter(call.arguments), call.named.get("router")):
            yield Mount(call.receiver, _given_prefix(call, source), target, "url_prefix" in call.named)
    elif call.name == "mount" and call.arguments and (target := call.named.get("app", call.arguments[-1])):
        yield Mount(call.receiver, literal(call.arguments[0], source), target)


DIALECT = Dialect(r"\b(?:Flask|FastAPI|Quart|Starlette|Sanic|Bottle)\b", mounts=_mounts, own_prefix=_given_prefix)
