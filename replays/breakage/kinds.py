"""Lists the kinds of change, each with the compilers' complaints that count as a broken place."""

from typing import NamedTuple

from replays.breakage import definitions, parameters, slips
from replays.breakage.mutations import Mutator
from replays.breakage.parameters import of_signatures


class Kind(NamedTuple):
    mutator: Mutator
    counted: tuple[str, ...]
    """The kinds of complaint that count. Others follow from those: they confirm a warning, and need none."""
    spreads: bool = False
    """Whether a compiler also complains further on, of code that only handles what a broken place has given it."""


_FIT = ("call", "override", "implementer")
_USE = ("name", "override", "implementer")
ASYNC, SYNTAX = "make a function async", "break the syntax"

KINDS = {
    "add a required parameter": Kind(of_signatures(parameters.add_required), _FIT),
    "add an optional parameter": Kind(of_signatures(parameters.add_optional), _FIT),
    "drop the last parameter": Kind(of_signatures(parameters.drop_last), _FIT),
    "require an optional parameter": Kind(of_signatures(parameters.require_optional), _FIT),
    "rename the last parameter": Kind(of_signatures(parameters.rename_last), _FIT),
    "add a first parameter": Kind(of_signatures(parameters.add_first), _FIT),
    "add an abstract method": Kind(definitions.add_abstract_method, ("implementer",)),
    "change an abstract method": Kind(of_signatures(parameters.add_required, abstract=True), _FIT),
    "remove a function": Kind(definitions.remove, _USE, spreads=True),
    "rename a definition": Kind(definitions.rename, _USE, spreads=True),
    "move a definition": Kind(definitions.move, ("name",), spreads=True),
    "make a definition private": Kind(definitions.make_private, _USE, spreads=True),
    ASYNC: Kind(definitions.make_async, ("name", "result", "type"), spreads=True),
    "add a result": Kind(definitions.add_result, ("result", "override", "implementer")),
    "drop an import": Kind(slips.drop_import, ("name",)),
    "misspell a name": Kind(slips.misspell_name, ("name",)),
    "misspell a member": Kind(slips.misspell_member, ("name",)),
    "misspell an import": Kind(slips.misspell_import, ("name",)),
    "miscount the arguments": Kind(slips.miscount_arguments, ("call",)),
    SYNTAX: Kind(slips.break_syntax, ("syntax",)),
}
