"""`sidecar-replay recovery`: our summary beside the client's, at real compactions."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hints.wording import counted
from replays.commands.formats import READABLE, as_objects
from replays.recovery.cuts import Cut, cuts_of
from replays.recovery.inputs import ENTIRE_RULES, Label, compacted_sources, read_labels
from replays.recovery.scoring import Scores, Share, score
from sidecar.capture.payloads import text
from sidecar.clients.detection import client_of
from sidecar.commands.columns import aligned
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.project import Project


@click.command()
@click.argument("transcripts", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--revision", default="", help="Read the transcripts from this revision of the git repositories given.")
@click.option(
    "--rules",
    type=READABLE,
    default=ENTIRE_RULES,
    help="Labelled rules, as CSV.  [default: those of entireio/cli]",
)
@click.option("--show", metavar="ID", help="Print both summaries of the compactions whose id starts so.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def recovery(transcripts: tuple[Path, ...], revision: str, rules: Path, show: str | None, as_json: bool) -> None:
    """Cut transcripts at their compactions, and score our summary and the client's.

    TRANSCRIPTS are files or folders from Claude Code, gemini-cli or Codex, or git repositories with --revision.
    """
    cuts, damaged = _cuts(transcripts, revision, read_labels(rules))
    if not cuts:
        raise SidecarError("Found no compaction. Give compacted transcripts, or --revision for a git repository.")
    if show is not None:
        for cut in (cut for cut in cuts if cut.id.startswith(show)):
            click.echo(f"===== {cut.id}: ours\n{cut.ours}\n\n===== {cut.id}: the client's\n{cut.theirs}\n")
    elif as_json:
        click.echo(json.dumps({**as_objects(score(cuts)), "damaged_lines": damaged, "ids": [cut.id for cut in cuts]}))
    else:
        click.echo(f"{counted(len(cuts), 'compaction')}, {counted(damaged, 'damaged line')}\n{_table(score(cuts))}")


def _cuts(paths: Sequence[Path], revision: str, labels: list[Label]) -> tuple[list[Cut], int]:
    """Each compaction once, and the number of damaged lines. Transcripts carry no work tree, so the graph is empty."""
    cuts: dict[str, Cut] = {}
    damaged = 0
    with TemporaryDirectory() as empty, closing(open_index(Project(empty, empty, empty))) as code:
        for source in compacted_sources(paths, revision):
            lines = [line for line in source.lines if line]
            ids = {text(line, "uuid") for line in lines if line.get("isCompactSummary")}
            if any(map(client_of, lines)) and not (ids and ids <= cuts.keys()):
                damaged += source.lines.count(None)
                cuts = {cut.id: cut for cut in cuts_of(source, labels, code)} | cuts
    return list(cuts.values()), damaged


def _table(scores: Scores) -> str:
    def row(title: str, share: Share) -> list[str]:
        counts = (share.ours, share.theirs)
        return [title, *(f"{count} of {share.total} ({count / (share.total or 1):.0%})" for count in counts)]

    rules = []
    for half, share in scores.rules.items():
        rules += [row(f"Rules kept, {half}", share), ["  listed as rules", str(scores.rules_recognised[half]), ""]]
    rows = [
        ["", "Session Sidecar", "The client"],
        row("Edited files listed", scores.edited),
        ["  the rest, listed as reverted", str(scores.edited_then_reverted), ""],
        row("Compactions with every one", scores.compactions_with_every_edit),
        ["Also listed: changed by a command", str(scores.listed_for_commands), ""],
        ["Listed, but never edited", str(scores.listed_wrongly), ""],
        row("Files opened again, named", scores.reopened),
        *rules,
        ["Median characters", *(f"{length:,.0f}" for length in scores.median_characters)],
        ["Longest", f"{scores.most_characters:,} characters, {scores.most_tokens:,} tokens", ""],
    ]
    return "\n".join(aligned(rows))
