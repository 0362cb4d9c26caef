"""Writes the section on the code that the session's own edits broke and that is not mended yet."""

from collections.abc import Iterator

from hints.rules.breakage import headline, site_lines, sure_count, unchecked_in
from hints.summary.section import Form, SectionContext, Worth, bulleted
from hints.wording import counted
from store.sessions.events import Reshaped

FORMS = ((Worth.LASTING, 2, 2), (Worth.COMPLETE, 4, 5), (Worth.OUTLINE, 8, 10), (Worth.EXTRA, 20, 30))
"""What each form is worth, how many symbols it has, and how many sites of each."""


def unmended(context: SectionContext) -> Iterator[Form]:
    contracts = context.session.contracts
    changes = [change for change in reversed(contracts.open()) if sure_count(change)]
    gaps = "; ".join(unchecked_in(contracts, with_unlisted=False))
    dropped = [f"Not checked: {gaps}. Run `sidecar check`."] * bool(gaps)
    if not changes:
        if gaps:
            yield Form(Worth.OUTLINE, bulleted("Possibly broken by your edits", dropped))
        return
    yield Form(Worth.ESSENTIAL, [], counted(sum(map(sure_count, changes)), "broken call"))
    for worth, symbols, sites in FORMS:
        items = [*(_item(change, sites) for change in changes[:symbols]), *dropped]
        rest = sum(map(sure_count, changes[symbols:]))
        yield Form(worth, bulleted("Broken by your edits", items), counted(rest, "broken call") if rest else "")


def _item(change: Reshaped, sites: int) -> str:
    shown = [misfit for misfit in change.misfits if misfit.sure][:sites]
    more = [f"{sure_count(change) - sites} more"] if sure_count(change) > sites else []
    return f"{headline(change)}: {'; '.join([*site_lines(shown), *more])}"
