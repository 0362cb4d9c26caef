"""Reports as findings what a whole change has broken, by the review that hooks run after each edit."""

from collections.abc import Iterator

from hints.findings import Finding
from hints.rules.breakage import standing_findings
from sidecar.check.context import CheckContext
from sidecar.check.sure.scene import Scene
from sidecar.check.sure.watch import review_scene
from store.sessions.session import Session


def broken_code(context: CheckContext) -> Iterator[Finding]:
    scene = Scene(context.locator, context.code, Session(), context.revisions | context.data_revisions)
    scene.deadline, scene.codebase = context.deadline, context.codebase
    changes = review_scene(scene)
    for change in changes:
        if change.check:
            context.skip(change.unchecked, "changed file", "with new names that there was no time to look up")
        else:
            context.skip(bool(change.unchecked), "changed symbol", "with possible users that were not read")
    yield from standing_findings(changes)
