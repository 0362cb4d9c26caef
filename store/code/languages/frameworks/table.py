"""Lists the frameworks of each language. A framework's module is loaded only for a file that shows signs of it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from tree_sitter import Node

from store.code.contract.language import Builder, LibraryUse
from store.code.contract.scopes import Handler

Reader = tuple[str, tuple[bytes, ...], bytes]
"""A module and its function, words of which a file must have one, and a pattern that it must then match."""

_DECORATED_ROUTE = rb"""\.(?:\w*route|websocket|add_url_rule|get|post|put|patch|delete|head|options)\(\s*["']["'/]"""
_NODE_ROUTE = rb"""\.(?:route|all|get|post|put|patch|delete|head|options)\(\s*["'`]/"""
_GO_PACKAGES = (b'"net/http"', b"/gin", b"/echo", b"/chi", b"/mux", b"/fiber", b".HandleFunc(", b".GET(", b".POST(")

HANDLERS: dict[str, tuple[Reader, ...]] = {
    "python": (
        ("django.routes", (b"urlpatterns", b"get_urls"), b""),
        ("flask.routes", (b"@", b"add_"), _DECORATED_ROUTE),
    ),
    "node": (
        ("express.routes", (b"/",), _NODE_ROUTE),
        ("nest.routes", (b"@Controller",), b""),
        ("zustand.actions", (b"zustand",), b""),
        ("meteor.endpoints", (b"Meteor.",), b""),
    ),
    "jvm": (("spring.routes", (b"Mapping",), rb"@(?:Get|Post|Put|Patch|Delete|Request)Mapping"),),
    "csharp": (
        ("aspnet.controller_routes", (b"[Http", b", Http", b"[Route"), b""),
        ("aspnet.minimal_routes", (b".MapGet(", b".MapP", b".MapDelete(", b".MapMethods(", b".MapHub<"), b""),
    ),
    "go": (("go_routers.routes", _GO_PACKAGES, b""),),
    "ruby": (("rails.routes", (b"routes.draw", b"resources :", b"resource :", b" to: '", b' to: "'), b""),),
    "php": (("laravel.routes", (b"Route::", b"$router->"), b""),),
}

LIBRARY_USES: dict[str, tuple[Reader, ...]] = {
    "python": (
        ("django.included_modules", (b"urlpatterns",), b""),
        ("queues.celery_calls", (b".delay", b".apply_async("), b""),
    ),
    "ruby": (("queues.ruby_calls", (b"perform_", b"Mailer.with", b"Resque.enqueue"), b""),),
    "php": (("queues.laravel_calls", (b"dispatch",), b""),),
}

IMPLIED_METHODS = {
    "ruby": ("perform", "index", "create", "new", "show", "edit", "update", "destroy"),
    "php": ("handle", "__construct", "index", "create", "store", "show", "edit", "update", "destroy"),
}
"""The methods to which a queued job or a resource's routes lead, from a file that need not spell them."""

_STRING_CALLS: tuple[Reader, ...] = (("meteor.calls", (b"Meteor.", b".subscribe("), b""),)


def handlers_of(platform: str) -> Callable[[bytes, Node], Iterator[Handler]]:
    """Makes a language's `handlers`."""
    return partial(_found, HANDLERS[platform])


def library_uses_of(platform: str) -> Callable[[Builder, bytes], Iterator[LibraryUse]]:
    """Makes a language's `library_uses`."""
    return partial(_library_uses, LIBRARY_USES[platform])


def meteor_calls(source: bytes, root: Node) -> Iterator[tuple[Node, str, str]]:
    """Serves as a language's `string_calls`."""
    return _found(_STRING_CALLS, source, root)


def _found(readers: tuple[Reader, ...], source: bytes, root: Node) -> Iterator[Any]:
    for read in _applicable(readers, source):
        yield from read(source, root)


def _library_uses(readers: tuple[Reader, ...], builder: Builder, source: bytes) -> Iterator[LibraryUse]:
    for read in _applicable(readers, source):
        yield from read(builder, source, builder.outline.module.site.node)


def _applicable(readers: tuple[Reader, ...], source: bytes) -> Iterator[Any]:
    for name, words, pattern in readers:
        if any(word in source for word in words) and (not pattern or re.search(pattern, source)):
            module, _, function = name.partition(".")
            yield getattr(import_module(f"{__package__}.{module}"), function)
