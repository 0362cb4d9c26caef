"""`sidecar-replay recovery`: our summary beside the client's at real compactions, or against labelled cuts."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hints.wording import counted
from replays.arguments import READABLE, as_objects
from replays.recovery import report
from replays.recovery.cuts import Cut, cuts_of
from replays.recovery.inputs import ENTIRE_RULES, Label, compacted_sources, read_labels
from replays.recovery.labelled import Outcome, outcomes_in
from replays.recovery.labels import SHIPPED, SPLITS, LabelledCut, read_cuts
from replays.recovery.scoring import Scores, Share, score
from sidecar.capture.payloads import text
from sidecar.clients.detection import client_of
from sidecar.commands.columns import aligned
from store.code.model.view import CodeView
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
@click.option(
    "--split",
    type=click.Choice([*SPLITS, "all"]),
    help="Score the labelled cuts of this split, in the git repositories given.",
)
@click.option("--labels", type=READABLE, help="With --split: labelled cuts, as JSON lines.  [default: our own]")
@click.option("--faults", is_flag=True, help="With --split: print each text that has a false entry or a miss.")
@click.option("--quick", is_flag=True, help="With --split: do not look for the symbols that edits changed.")
@click.option("--show", metavar="ID", help="Print the summaries at the cuts whose id starts so.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def recovery(
    transcripts: tuple[Path, ...],
    revision: str,
    rules: Path,
    split: str | None,
    labels: Path | None,
    faults: bool,
    quick: bool,
    show: str | None,
    as_json: bool,
) -> None:
    """Cut transcripts at their compactions, and score our summary and the client's.

    TRANSCRIPTS are files or folders from Claude Code, gemini-cli or Codex, or git repositories with --revision.

    With --split they are repositories with the branch entire/checkpoints/v1. Their conversations are cut at labelled
    lines, and our summary is scored for its rules, failures and handles.
    """
    if split:
        if revision:
            raise click.UsageError("--split reads the branch entire/checkpoints/v1. Leave out --revision.")
        if as_json and (faults or show is not None):
            raise click.UsageError("--json prints only the figures. Leave it out to see the texts.")
        wanted = _wanted([labels] if labels else SHIPPED, split, show or "")
        with _empty_graph() as code:
            outcomes = [each for path in transcripts for each in outcomes_in(path, wanted, code, not quick)]
        _report(wanted, outcomes, show is not None, faults, as_json)
    elif labels or faults or quick:
        raise click.UsageError("--labels, --faults and --quick are for labelled cuts. Choose those with --split.")
    else:
        _score_compactions(transcripts, revision, rules, show, as_json)


def _wanted(files: Sequence[Path], split: str, prefix: str) -> list[LabelledCut]:
    cuts = [
        cut for file in files for cut in read_cuts(file) if split in (cut.split, "all") and cut.id.startswith(prefix)
    ]
    if not cuts:
        raise SidecarError("No labelled cut is of that split and id. Check --split, --show and --labels.")
    return cuts


def _report(
    wanted: Sequence[LabelledCut], replayed: Sequence[Outcome], show: bool, faults: bool, as_json: bool
) -> None:
    found = {outcome.labels.id: outcome for outcome in replayed}
    outcomes, absent = list(found.values()), [cut for cut in wanted if cut.id not in found]
    sources = ", ".join(sorted({cut.repository for cut in absent}))
    if not outcomes:
        raise SidecarError(f"These repositories hold none of the labelled cuts. Give clones of {sources}.")
    if as_json:
        click.echo(json.dumps({**as_objects(report.grouped(outcomes)), "absent": [cut.id for cut in absent]}))
        return
    for outcome in outcomes:
        if report.faults(outcome) if faults else show:
            click.echo(report.shown(outcome))
    if not show:
        click.echo(report.table(outcomes))
    if absent:
        click.echo(f"Not found as labelled: {counted(len(absent), 'cut')} of {sources}.")


def _score_compactions(
    transcripts: Sequence[Path], revision: str, rules: Path, show: str | None, as_json: bool
) -> None:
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
    """Each compaction once, and the number of damaged lines."""
    cuts: dict[str, Cut] = {}
    damaged = 0
    with _empty_graph() as code:
        for source in compacted_sources(paths, revision):
            lines = [line for line in source.lines if line]
            ids = {text(line, "uuid") for line in lines if line.get("isCompactSummary")}
            if any(map(client_of, lines)) and not (ids and ids <= cuts.keys()):
                damaged += source.lines.count(None)
                cuts = {cut.id: cut for cut in cuts_of(source, labels, code)} | cuts
    return list(cuts.values()), damaged


@contextmanager
def _empty_graph() -> Iterator[CodeView]:
    """Transcripts carry no work tree, so there is no code to index."""
    with TemporaryDirectory() as empty, closing(open_index(Project(empty, empty, empty))) as code:
        yield code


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
