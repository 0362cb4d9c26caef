"""Keeps the public path of what a language supplies. It is defined, and documented, in `contract/`."""

from store.code.contract.language import Builder, CallSyntax, Language, Reader, Syntax, read_resource
from store.code.contract.modules import PRELUDE, Location, Modules, WorkspaceView, folders_above
from store.code.contract.scopes import Handler, Step

__all__ = [
    "PRELUDE",
    "Builder",
    "Call",
    "CallSyntax",
    "Handler",
    "Language",
    "Location",
    "Modules",
    "Place",
    "Reader",
    "Step",
    "Syntax",
    "WorkspaceView",
    "folders_above",
    "read_resource",
]

# The names under which these two were released.
Call = CallSyntax
Place = Location
