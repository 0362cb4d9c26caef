"""The calls and overrides that the session's own edits broke and that are not mended yet."""

from collections.abc import Iterator

from hints.rules.breakage import headline, site_lines
from hints.summary.section import Form, Picture, Worth, bulleted
from hints.wording import counted
from store.sessions.events import Reshaped

FORMS = ((Worth.LASTING, 2, 2), (Worth.COMPLETE, 4, 5), (Worth.OUTLINE, 8, 10), (Worth.EXTRA, 20, 30))
"""What each form is worth, how many symbols it has, and how many sites of each."""


def unmended(picture: Picture) -> Iterator[Form]:
    changes = picture.session.contracts.open()[::-1]
    if not changes:
        return
    yield Form(Worth.ESSENTIAL, [], counted(sum(len(change.misfits) for change in changes), "broken call"))
    for worth, symbols, sites in FORMS:
        items = [_item(change, sites) for change in changes[:symbols]]
        rest = sum(len(change.misfits) for change in changes[symbols:])
        yield Form(worth, bulleted("Broken by your edits", items), counted(rest, "broken call") if rest else "")


def _item(change: Reshaped, sites: int) -> str:
    more = [f"{len(change.misfits) - sites} more"] if len(change.misfits) > sites else []
    return f"{headline(change)}: {'; '.join([*site_lines(change.misfits[:sites]), *more])}"
