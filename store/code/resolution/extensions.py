"""Finds the extension functions and properties that a receiver has in a file."""

from typing import TYPE_CHECKING

from store.code.resolution.arguments import Fit, WrittenCall
from store.code.resolution.values import RECEIVER, Unit, Value, Values, external, merged, substitute

if TYPE_CHECKING:
    from store.code.resolution.protocols import Evaluation


class Extensions:
    def __init__(self, evaluator: "Evaluation") -> None:
        self._evaluator = evaluator

    def functions(self, call: WrittenCall, name: str, owners: Values) -> tuple[Values, Fit]:
        """Returns the best extensions for a call, and their fit. No owners stand for a receiver of unknown type.

        One that the arguments do not fit is returned only if the receiver surely has it.
        """
        offered = self._offered(call.unit, name, owners, "function")
        best, fit = self._evaluator.candidates.best(tuple(offered), call, owners)
        if fit < Fit.UNSURE:
            sure = tuple(each for each, on_receiver in offered.items() if on_receiver > Fit.UNSURE)
            best = tuple(each for each in best if each in sure) or sure
        return best, fit

    def properties(self, unit: Unit, name: str, owners: Values) -> Values:
        offered = self._offered(unit, name, owners, "variable") if owners else {}
        return tuple(each for each, fit in offered.items() if fit == max(offered.values()))

    def _offered(self, unit: Unit, name: str, owners: Values, kind: str) -> dict[Value, Fit]:
        """Lists the visible extensions that the receiver may have, each with what it tells of their type parameters."""
        evaluator, modules = self._evaluator, unit.modules
        offered = {}
        for each in evaluator.namespaces.at(unit, modules.extensions(unit.path, name)):
            evaluator.note_details(each)
            if each.kind != kind or "extension" not in each.entity.traits:
                continue
            wanted = evaluator.held(each.unit, each.entity.bases[0])
            receivers = self._receivers(each, owners)
            fit = evaluator.suitability.of(wanted, receivers)
            if not owners:
                is_offered = modules.is_only_extension(unit.path, name)
            elif fit == Fit.UNSURE or any(owner.kind == "external" and not owner.given for owner in owners):
                is_ours = all(one.kind in ("instance", "self") and one.unit.is_file for one in wanted + receivers)
                is_hidden = modules.may_be_foreign(unit.path, name) and not (wanted and is_ours)
                is_offered = bool(receivers) and fit >= Fit.UNSURE and not is_hidden
            else:
                is_offered = bool(receivers) and fit > Fit.UNSURE
            if is_offered:
                given = ((RECEIVER, receivers[:1] or external(unit)), *evaluator.calls.inferred(wanted, receivers))
                offered[substitute((each,), given)[0]] = fit if owners else Fit.UNSURE
        return offered

    def _receivers(self, extension: Value, owners: Values) -> Values:
        """Returns the owners that an extension can run on. One of a companion object runs on the class's name."""
        if "of_companion" in extension.entity.traits:
            return tuple(each.seen_as("instance") for each in owners if each.kind in ("class", "self"))
        return merged(map(self._as_instance, owners))

    def _as_instance(self, owner: Value) -> Values:
        if owner.kind == "class":
            self._evaluator.note_details(owner)
            return (owner.seen_as("instance"),) if "singleton" in owner.entity.traits else ()
        return (owner,) if owner.kind in ("instance", "self", "external", "typevar", "function", "tuple") else ()
