"""Marks the broken uses that are linked only through an inferred type, which the check too calls only likely."""

from hints.impact.breakage import Broken
from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.codebase import SavedCodebase
from sidecar.tools.framework.context import ToolContext
from store.code.languages.registry import load_language
from store.code.model.graph import Symbol
from store.code.model.languages import CONSTRUCTORS
from store.code.resolution.inspection import Inspector

LIKELY = "likely, as the receiver's type is only inferred"


def with_inferred_marked(context: ToolContext, method: Symbol, language: str, broken: list[Broken]) -> list[Broken]:
    """Resolves the uses again without inference, since the graph does not say how it came by a link."""
    if "." not in method.key or method.name in CONSTRUCTORS or not (broken and load_language(language).inference):
        return broken
    locator = DiskLocator(context.project, context.project.root)
    inspector = SavedCodebase(locator, context.code, (), is_indexed=True).inspector()
    untyped = {path: _untyped_lines(inspector, path, method.name) for path in {b.user.file_path for b in broken}}
    return [
        each._replace(reason=f"{LIKELY}: {each.reason}", is_inferred=True)
        if each.line in untyped[each.user.file_path]
        else each
        for each in broken
    ]


def _untyped_lines(inspector: Inspector, path: str, name: str) -> set[int]:
    reaches = inspector.reaches(path, [name, f"{name}="])
    return {each.use.line for each in reaches} - {each.use.line for each in reaches if each.status == "found"}
